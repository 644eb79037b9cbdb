import { FloatList, IntList } from '@noisy-channel/core';
import type { Grid } from './grid.js';
import { SOURCE, TARGET, type Both } from '../sides.js';

/** Each word's first letters, folded to a byte each, and the set of them as 32 bits. */
export interface Spellings {
  letters: Uint8Array;
  offsets: Int32Array;
  letterSets: Int32Array;
}

/** The cells of a shard whose two words look alike. */
export interface Lookalikes {
  /** Three for each: the cell, the source word and the target word. */
  places: Int32Array;
  /** Above 0 and up to 1. */
  strengths: Float64Array;
}

/** One bit of an integer for each letter. */
const MOST_LETTERS = 30;
const LEAST_SIMILARITY = 0.5;

export function spell(forms: readonly string[]): Spellings {
  const letters = new IntList();
  const offsets = new Int32Array(forms.length + 1);
  const letterSets = new Int32Array(forms.length);
  forms.forEach((form, word) => {
    for (let at = 0; at < Math.min(form.length, MOST_LETTERS); at++) {
      const code = form.charCodeAt(at);
      const letter = code < 128 ? code : 128 + (code % 127);
      letters.push(letter);
      letterSets[word] |= 1 << letter;
    }
    offsets[word + 1] = letters.length;
  });
  return { letters: new Uint8Array(letters.toArray()), offsets, letterSets };
}

export function findLookalikes({ pairs, text }: Grid, spellings: Both<Spellings>): Lookalikes {
  const [places, strengths] = [new IntList(), new FloatList()];
  const [sourceWords, targetWords] = [text[SOURCE].tokens, text[TARGET].tokens];
  const [sourceSets, targetSets] = [spellings[SOURCE].letterSets, spellings[TARGET].letterSets];
  for (const { cell: first, starts, lengths } of pairs) {
    const [start, end] = [starts[TARGET], starts[TARGET] + lengths[TARGET]];
    for (let row = 0, cell = first; row < lengths[SOURCE]; row++) {
      const source = sourceWords[starts[SOURCE] + row];
      const set = sourceSets[source];
      for (let token = start; token < end; token++, cell += 2) {
        const target = targetWords[token];
        // Most pairs have too few letters in common to be worth comparing.
        if (countBits(set & targetSets[target]) < countBits(set ^ targetSets[target])) continue;
        const excess = similarity(spellings, source, target) - LEAST_SIMILARITY;
        if (excess <= 0) continue;
        places.push(cell);
        places.push(source);
        places.push(target);
        strengths.push((excess / (1 - LEAST_SIMILARITY)) ** 2);
      }
    }
  }
  return { places: places.toArray(), strengths: strengths.toArray() };
}

const positions = new Int32Array(256);

/** By the longest common subsequence, found a letter at a time in parallel bits (Hyyrö 2004). */
function similarity([sources, targets]: Both<Spellings>, source: number, target: number): number {
  const start = sources.offsets[source];
  const length = sources.offsets[source + 1] - start;
  const otherStart = targets.offsets[target];
  const otherLength = targets.offsets[target + 1] - otherStart;
  for (let at = 0; at < length; at++) positions[sources.letters[start + at]] |= 1 << at;
  let unmatched = -1;
  for (let at = otherStart; at < otherStart + otherLength; at++) {
    const matches = unmatched & positions[targets.letters[at]];
    unmatched = (unmatched + matches) | (unmatched - matches);
  }
  for (let at = 0; at < length; at++) positions[sources.letters[start + at]] = 0;
  const common = countBits(~unmatched);
  if (common === length && common === otherLength) return 1;
  // Short words are often alike by chance, so each counts as a letter longer.
  return (2 * common) / (length + otherLength + 2);
}

function countBits(bits: number): number {
  bits -= (bits >>> 1) & 0x55555555;
  bits = (bits & 0x33333333) + ((bits >>> 2) & 0x33333333);
  return Math.imul((bits + (bits >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}
