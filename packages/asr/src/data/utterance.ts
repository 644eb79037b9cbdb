import type { AudioInput } from '../audio/byte-reader.js';

export interface Utterance {
  id: string;
  audio: AudioInput;
  /** Utterances of one speaker are normalised together. By default each has a speaker of its own. */
  speaker?: string;
  /** The part of the recording, in seconds. By default, all of it. */
  segment?: { recording: string; start: number; end: number };
  /** What was said, where that is known. */
  words?: readonly string[];
}

export function compareText(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}

function inReadingOrder(a: Utterance, b: Utterance): number {
  return (
    compareText(a.segment?.recording ?? '', b.segment?.recording ?? '') ||
    (a.segment?.start ?? 0) - (b.segment?.start ?? 0) ||
    compareText(a.id, b.id)
  );
}

/** Each speaker's utterances, in an order that does not depend on the one given. */
export function groupBySpeaker<U extends Utterance>(utterances: readonly U[]): U[][] {
  const speakers = new Map<string | U, U[]>();
  for (const utterance of utterances) {
    const key = utterance.speaker ?? utterance;
    if (!speakers.get(key)?.push(utterance)) speakers.set(key, [utterance]);
  }
  return [...speakers.values()].map((own) => own.sort(inReadingOrder));
}

export function splitWords(text: string): string[] {
  return text.split(/\s+/).filter((word) => word !== '');
}
