/** What speech models take. A phone's own 48 kHz would be three times as much to send. */
const RATE = 16_000;
const HEADER_BYTES = 44;

/** Turns whatever the browser recorded into 16-bit mono PCM, cut off after `mostSeconds`. */
export async function wavOf(recorded: Blob, mostSeconds: number): Promise<Blob> {
  // Decoding resamples to the context's rate.
  const sound = await new OfflineAudioContext(1, 1, RATE).decodeAudioData(
    await recorded.arrayBuffer(),
  );
  const channels = Array.from({ length: sound.numberOfChannels }, (_, channel) =>
    sound.getChannelData(channel),
  );
  const count = Math.min(sound.length, mostSeconds * RATE);
  const file = new DataView(new ArrayBuffer(HEADER_BYTES + 2 * count));
  writeHeader(file);
  for (let at = 0; at < count; at++) {
    const mean = channels.reduce((sum, channel) => sum + (channel[at] ?? 0), 0) / channels.length;
    file.setInt16(HEADER_BYTES + 2 * at, Math.max(-1, Math.min(1, mean)) * 0x7fff, true);
  }
  return new Blob([file], { type: 'audio/wav' });
}

function writeHeader(file: DataView): void {
  const writeText = (at: number, text: string): void =>
    new TextEncoder().encode(text).forEach((byte, step) => file.setUint8(at + step, byte));
  const [formatBytes, pcm, channels, sampleBytes] = [16, 1, 1, 2];
  writeText(0, 'RIFF');
  file.setUint32(4, file.byteLength - 8, true);
  writeText(8, 'WAVEfmt ');
  file.setUint32(16, formatBytes, true);
  file.setUint16(20, pcm, true);
  file.setUint16(22, channels, true);
  file.setUint32(24, RATE, true);
  file.setUint32(28, RATE * sampleBytes, true);
  file.setUint16(32, sampleBytes, true);
  file.setUint16(34, 8 * sampleBytes, true);
  writeText(36, 'data');
  file.setUint32(40, file.byteLength - HEADER_BYTES, true);
}
