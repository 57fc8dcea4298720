// Reads aloud with the device's own voices. A remote voice would send the answer to its maker.

import type { Language } from '../state/preferences';
import { store } from '../state/store';

interface Reading {
  id: string;
  /** Kept here, since a browser may otherwise collect it before it reports its end. */
  utterance?: SpeechSynthesisUtterance;
  /** Why it could not be read. */
  lacksVoiceFor?: Language;
}

const synthesis = 'speechSynthesis' in window ? speechSynthesis : undefined;
// The first call has the browser load its voices.
synthesis?.getVoices();

/** What was last to be read, until its end. */
export const reading = store<Reading | undefined>(undefined);

/** Counts words, since either language may hold a name in the other's script. */
export function languageOf(text: string): Language {
  const words = text.split(/\s+/).filter((word) => /\p{L}/u.test(word));
  const korean = words.filter((word) => /\p{Script=Hangul}/u.test(word));
  return 2 * korean.length >= Math.max(1, words.length) ? 'ko' : 'en';
}

function localVoice(language: Language): SpeechSynthesisVoice | undefined {
  // Android writes "ko_KR".
  const tagOf = ({ lang }: SpeechSynthesisVoice): string => lang.replace('_', '-');
  const voices = (synthesis?.getVoices() ?? []).filter(
    (voice) => voice.localService && tagOf(voice).split('-')[0] === language,
  );
  return (
    voices.find((voice) => voice.default) ??
    voices.find((voice) => navigator.languages.includes(tagOf(voice))) ??
    voices[0]
  );
}

function utter(text: string, voice: SpeechSynthesisVoice): SpeechSynthesisUtterance {
  const utterance = Object.assign(new SpeechSynthesisUtterance(text), { voice, lang: voice.lang });
  synthesis?.speak(utterance);
  return utterance;
}

export function speak(id: string, text: string): void {
  hush();
  const language = languageOf(text);
  const voice = localVoice(language);
  if (!voice) return reading.set({ id, lacksVoiceFor: language });
  const utterance = utter(text, voice);
  utterance.onend = utterance.onerror = () => {
    if (reading.get()?.utterance === utterance) reading.set(undefined);
  };
  reading.set({ id, utterance });
}

export function hush(): void {
  if (reading.get()?.utterance) synthesis?.cancel();
  reading.set(undefined);
}

/** Call it in a press. An iPhone lets a page speak later only if it has once spoken in one. */
export function prepareToSpeak(): void {
  hush();
  const voice = localVoice('en') ?? localVoice('ko');
  if (voice) utter('', voice);
}
