import { wavOf } from './wav';

/** The server takes no longer clip. */
export const MOST_SECONDS = 30;

export interface Recording {
  stop: () => void;
  /** A WAV file, once it has stopped. None if it stopped before there was any sound. */
  clip: Promise<Blob | undefined>;
}

/** Browsers give a microphone only over HTTPS and on localhost. */
export function canRecord(): boolean {
  return 'mediaDevices' in navigator && 'MediaRecorder' in window;
}

/** Waits for the user's permission. The microphone is let go as soon as the recording stops. */
export async function record(): Promise<Recording> {
  const stream = await navigator.mediaDevices.getUserMedia({ audio: { channelCount: 1 } });
  const release = (): void => stream.getTracks().forEach((track) => track.stop());
  try {
    const recorder = new MediaRecorder(stream);
    const stop = (): void => {
      if (recorder.state !== 'inactive') recorder.stop();
    };
    const parts: Blob[] = [];
    recorder.ondataavailable = ({ data }) => parts.push(data);
    recorder.start();
    const timer = setTimeout(stop, MOST_SECONDS * 1000);
    // It also stops by itself, as when a headset is unplugged.
    const clip = new Promise((resolve) => (recorder.onstop = resolve)).then(() => {
      clearTimeout(timer);
      release();
      return wavOf(new Blob(parts), MOST_SECONDS).catch(() => undefined);
    });
    return { stop, clip };
  } catch (error) {
    release();
    throw error;
  }
}
