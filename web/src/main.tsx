import { render } from 'preact';
import { App } from './shell/App';
import './styles/index.css';

render(<App />, document.getElementById('app') ?? document.body);
