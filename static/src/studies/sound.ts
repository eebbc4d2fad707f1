// A clip's sound on the wire: base64 of 16-bit little-endian mono samples.

export const SAMPLE_RATE = 16_000;
const FULL_SCALE = 32_767;

export function encodeSound(samples: Float32Array): string {
  const whole = Int16Array.from(samples, (sample) => Math.max(-1, Math.min(1, sample)) * FULL_SCALE);
  return btoa(Array.from(new Uint8Array(whole.buffer), (byte) => String.fromCharCode(byte)).join(""));
}

export function decodeSound(base64: string): AudioBuffer {
  const whole = new Int16Array(Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0)).buffer);
  const buffer = new AudioBuffer({ length: whole.length, sampleRate: SAMPLE_RATE });
  buffer.copyToChannel(
    Float32Array.from(whole, (sample) => sample / FULL_SCALE),
    0,
  );
  return buffer;
}
