import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import { useStore } from '../state/store';
import { Button } from '../ui/Button';
import { Notice } from '../ui/states';
import { hush, reading, speak } from './speaker';
import { words } from './words';

/** `speech` is the server's spoken form, which holds no passage that it was unsure of. */
export function ReadAloud({ id, speech }: { id: string; speech: string }): JSX.Element {
  const now = useStore(reading);
  const isSpeaking = now?.id === id && !!now.utterance;
  // Nothing goes on speaking once its button to stop has gone.
  useEffect(
    () => () => {
      if (reading.get()?.id === id) hush();
    },
    [id],
  );
  return (
    <Button
      tone="quiet"
      icon={isSpeaking ? 'stop' : 'speaker'}
      label={isSpeaking ? words.stopReading : words.readAloud}
      onClick={() => (isSpeaking ? hush() : speak(id, speech))}
    />
  );
}

export function MissingVoice({ id }: { id: string }): JSX.Element | null {
  const now = useStore(reading);
  if (now?.id !== id || !now.lacksVoiceFor) return null;
  return (
    <div role="status">
      <Notice>{now.lacksVoiceFor === 'ko' ? words.noKoreanVoice : words.noEnglishVoice}</Notice>
    </div>
  );
}
