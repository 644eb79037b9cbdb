export const SAMPLE_RATE = 16_000;

/** The first channel of any file that the browser can play, at {@link SAMPLE_RATE}. */
export async function samplesOf(file: Blob): Promise<Float32Array> {
  const context = new OfflineAudioContext(1, 1, SAMPLE_RATE);
  return (await context.decodeAudioData(await file.arrayBuffer())).getChannelData(0);
}

/** Starts the microphone. The result stops it and gives the recording as a WAV file. */
export async function record(): Promise<() => Promise<Blob>> {
  const microphone = await navigator.mediaDevices.getUserMedia({ audio: true });
  const recorder = new MediaRecorder(microphone);
  const recorded = new Promise<BlobEvent>((resolve) => (recorder.ondataavailable = resolve));
  recorder.start();
  return async () => {
    recorder.stop();
    for (const track of microphone.getTracks()) track.stop();
    return toWav(await samplesOf((await recorded).data));
  };
}

/** Browsers record in formats of their own, so the samples go to the server as mono 16-bit PCM. */
function toWav(samples: Float32Array): Blob {
  const pcm = Int16Array.from(samples, (sample) => 32767 * Math.max(-1, Math.min(1, sample)));
  const [integerFormat, channels, bytesPerSample] = [1, 1, 2];
  return new Blob([
    'RIFF',
    Uint32Array.of(36 + pcm.byteLength),
    'WAVEfmt ',
    Uint32Array.of(16),
    Uint16Array.of(integerFormat, channels),
    Uint32Array.of(SAMPLE_RATE, SAMPLE_RATE * bytesPerSample),
    Uint16Array.of(bytesPerSample, 8 * bytesPerSample),
    'data',
    Uint32Array.of(pcm.byteLength),
    pcm,
  ]);
}

export function toBase64(file: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = (): void => {
      resolve((reader.result as string).replace(/^.*,/, ''));
    };
    reader.onerror = (): void => {
      reject(new Error('The file cannot be read.'));
    };
    reader.readAsDataURL(file);
  });
}
