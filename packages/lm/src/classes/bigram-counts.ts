import { concatenate, type Job } from '@noisy-channel/core';
import { countSentences, type Sentences } from '@noisy-channel/corpus';

/** Word pairs with their counts. The id after the last word's stands for a sentence's bounds. */
export interface Bigrams {
  left: Int32Array;
  right: Int32Array;
  counts: Int32Array;
}

interface CountingTypes {
  shard: Sentences;
  parameters: { words: number };
  statistics: Bigrams;
  total: Bigrams;
}

/** Counts each distinct bigram. The total is sorted by the left word and then the right. */
export const countBigrams: Job<CountingTypes> = {
  name: 'lm/count-bigrams',
  label: () => 'counting word pairs',
  map: (shard, { words }) => ({ statistics: [merge([occurrences(shard, words)], words)] }),
  combine: (parts, { words }) => merge(parts, words),
  reduce({ words }) {
    let parts: Bigrams[] = [];
    let pending = 0;
    return {
      add(part): void {
        parts.push(part);
        pending += part.counts.length;
        // Merging whenever the rest outweighs the merged part bounds both memory and repeated work.
        if (pending < 4 * parts[0].counts.length) return;
        parts = [merge(parts, words)];
        pending = 0;
      },
      finish: () => (parts.length === 1 ? parts[0] : merge(parts, words)),
    };
  },
};

function occurrences(sentences: Sentences, boundary: number): Bigrams {
  const { tokens, offsets } = sentences;
  const left = new Int32Array(tokens.length + countSentences(sentences));
  const right = new Int32Array(left.length);
  let size = 0;
  for (let sentence = 0; sentence < countSentences(sentences); sentence++) {
    const end = offsets[sentence + 1];
    if (offsets[sentence] === end) continue;
    left[size] = boundary;
    for (let at = offsets[sentence]; at < end; at++) {
      right[size++] = tokens[at];
      left[size] = tokens[at];
    }
    right[size++] = boundary;
  }
  const counts = new Int32Array(size).fill(1);
  return { left: left.subarray(0, size), right: right.subarray(0, size), counts };
}

function merge(parts: readonly Bigrams[], words: number): Bigrams {
  const column = (name: keyof Bigrams): Int32Array =>
    concatenate<Int32Array>(
      Int32Array,
      parts.map((part) => part[name]),
    );
  const all = { left: column('left'), right: column('right'), counts: column('counts') };
  const { left, right, counts } = transpose(transpose(all, words), words);
  let size = 0;
  for (let at = 0; at < counts.length; at++) {
    if (size > 0 && left[at] === left[size - 1] && right[at] === right[size - 1]) {
      counts[size - 1] += counts[at];
      continue;
    }
    left[size] = left[at];
    right[size] = right[at];
    counts[size++] = counts[at];
  }
  return { left: left.slice(0, size), right: right.slice(0, size), counts: counts.slice(0, size) };
}

/** Where each word's run would start if the ids were sorted, with the boundary's run and an end. */
export function runStarts(ids: Int32Array, words: number): Int32Array {
  const starts = new Int32Array(words + 2);
  for (let at = 0; at < ids.length; at++) starts[ids[at] + 1]++;
  for (let word = 0; word <= words; word++) starts[word + 1] += starts[word];
  return starts;
}

/** The pairs turned round, in a stable order of their new left words. */
export function transpose({ left, right, counts }: Bigrams, words: number): Bigrams {
  const next = runStarts(right, words);
  const [newLeft, newRight, newCounts] = [0, 1, 2].map(() => new Int32Array(counts.length));
  for (let at = 0; at < counts.length; at++) {
    const place = next[right[at]]++;
    newLeft[place] = right[at];
    newRight[place] = left[at];
    newCounts[place] = counts[at];
  }
  return { left: newLeft, right: newRight, counts: newCounts };
}
