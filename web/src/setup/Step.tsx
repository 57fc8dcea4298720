import type { ComponentChildren, JSX } from 'preact';
import { Icon } from '../ui/Icon';
import { words } from './words';

interface Props {
  number: number;
  title: string;
  /** Why to take the step, or what it has added. */
  text: string;
  isDone: boolean;
  isNext: boolean;
  children?: ComponentChildren;
}

export function Step({ number, title, text, isDone, isNext, children }: Props): JSX.Element {
  return (
    <li class={isDone ? 'step done' : 'step'} aria-current={isNext ? 'step' : undefined}>
      <span class="step-mark" aria-hidden="true">
        {isDone ? <Icon name="check" /> : number}
      </span>
      <div class="grow stack tight">
        <div>
          <h3>
            {title}
            {isDone && <span class="visually-hidden">{words.isDone}</span>}
          </h3>
          <p class="muted">{text}</p>
        </div>
        {children}
      </div>
    </li>
  );
}
