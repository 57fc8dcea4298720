import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { common } from '../i18n/common';
import { Button } from '../ui/Button';
import { Failure, Notice } from '../ui/states';
import { MOST_SECONDS } from './recording';
import { prepareToSpeak } from './speaker';
import type { Dictation } from './useDictation';
import { words } from './words';

interface Props {
  dictation: Dictation;
}

/** One button starts and ends the recording, so that a finger or the focus can stay on it. */
export function Microphone({ dictation: { state, start } }: Props): JSX.Element {
  const press = (): void => {
    prepareToSpeak();
    if (state.step === 'idle') start();
    if (state.step === 'listening') state.recording.stop();
  };
  const isListening = state.step === 'listening';
  return (
    <Button
      tone={isListening ? 'danger' : 'quiet'}
      icon={isListening ? 'check' : 'microphone'}
      label={isListening ? words.finish : words.speak}
      isBusy={state.step === 'opening' || state.step === 'transcribing'}
      onClick={press}
    />
  );
}

/** What the microphone is doing, or why nothing came of it. */
export function MicrophoneState({ dictation: { state, cancel } }: Props): JSX.Element | null {
  if (state.step !== 'idle')
    return (
      <div class="dictation">
        <span class="grow" role="status">
          {words[state.step]}
        </span>
        {state.step === 'listening' && <SecondsLeft />}
        <Button tone="quiet" onClick={cancel}>
          {common.cancel}
        </Button>
      </div>
    );
  if (!state.obstacle) return <Failure error={state.error} />;
  return (
    <div role="alert">
      <Notice tone="warning">{words[state.obstacle]}</Notice>
    </div>
  );
}

function SecondsLeft(): JSX.Element {
  const [left, setLeft] = useState(MOST_SECONDS);
  useEffect(() => {
    const timer = setInterval(() => setLeft((before) => Math.max(0, before - 1)), 1000);
    return () => clearInterval(timer);
  }, []);
  return <span role="timer">{words.secondsLeft(left)}</span>;
}
