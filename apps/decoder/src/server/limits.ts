import { NoisyError } from '@noisy-channel/core';
import type { RecognizeStreamRequest } from '@noisy-channel/rpc';
import type { Method, Request } from '../methods.js';

/** The characters of all the text in one request, glossary included. */
export const MAX_TEXT_CHARACTERS = 200_000;

export const MAX_AUDIO_BYTES: number = 32 * 2 ** 20;

/** Above the limits, so that a request just past them is told which; a larger one is not read. */
export const MAX_MESSAGE_BYTES: number = 2 * MAX_AUDIO_BYTES;

/** Refuses an oversized request before it takes a place in the queue. Engines check the rest. */
export function checkSize(request: Request<Method> | RecognizeStreamRequest): void {
  const characters = textLength(request);
  if (characters > MAX_TEXT_CHARACTERS) {
    const problem = `the request has ${characters} characters of text, past the limit of ${MAX_TEXT_CHARACTERS}.`;
    throw new NoisyError('limit', `${problem} Send it in parts.`);
  }
  const audio = 'audio' in request ? request.audio : 'samples' in request ? request.samples : [];
  if (audio.length > MAX_AUDIO_BYTES) {
    const problem = `the audio has ${audio.length} bytes, past the limit of ${MAX_AUDIO_BYTES}.`;
    throw new NoisyError('limit', `${problem} Send it in parts with RecognizeStream.`);
  }
}

/** Each string counts at least one, so that empty ones cannot come in any number. */
function textLength(value: unknown): number {
  if (typeof value === 'string') return Math.max(1, value.length);
  if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value)) return 0;
  return Object.values(value).reduce((sum: number, item) => sum + textLength(item), 0);
}
