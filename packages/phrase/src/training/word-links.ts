import { FloatList, IntList, PairMap, type Job } from '@noisy-channel/core';
import { countSentences, type AlignedShard } from '@noisy-channel/corpus';
import { SentenceLinks } from './sentence-links.js';

/** Stands for the empty word, to which unlinked words are linked. Real ids are shifted past it. */
export const EMPTY_WORD = -1;

interface LinkCounts {
  sources: Int32Array;
  targets: Int32Array;
  counts: Float64Array;
}

/** How often each two words were linked. Every array is indexed by word id plus one. */
export interface WordLinks {
  /** A source word's partners are `targets` from its offset up to the next, in rising order. */
  offsets: Int32Array;
  targets: Int32Array;
  counts: Float64Array;
  sourceTotals: Float64Array;
  targetTotals: Float64Array;
}

interface CountingLinks {
  shard: AlignedShard;
  parameters: { sourceWords: number; targetWords: number };
  statistics: LinkCounts;
  total: WordLinks;
}

export const wordLinksJob: Job<CountingLinks> = {
  name: 'phrase/word-links',
  label: () => 'counting word links',
  map: (shard) => ({ statistics: [countLinks(shard)] }),
  combine(parts) {
    const counter = new LinkCounter();
    for (const part of parts) counter.addAll(part);
    return counter.toCounts();
  },
  reduce({ sourceWords, targetWords }) {
    const counter = new LinkCounter();
    return {
      add(counts) {
        counter.addAll(counts);
      },
      finish: () => indexLinks(counter.toCounts(), sourceWords + 1, targetWords + 1),
    };
  },
};

export function linkCount(links: WordLinks, source: number, target: number): number {
  const { offsets, targets } = links;
  for (let low = offsets[source + 1], high = offsets[source + 2]; low < high;) {
    const middle = (low + high) >>> 1;
    if (targets[middle] === target) return links.counts[middle];
    if (targets[middle] < target) low = middle + 1;
    else high = middle;
  }
  return 0;
}

function countLinks(shard: AlignedShard): LinkCounts {
  const { source, target, links } = shard;
  const counter = new LinkCounter();
  const sentence = new SentenceLinks(shard);
  for (let pair = 0; pair < countSentences(source); pair++) {
    sentence.moveTo(pair);
    const { firstLink, lastSource, sourceLength, targetLength } = sentence;
    // A pair without links was skipped by the aligner, and says nothing about its words.
    if (firstLink[0] === firstLink[sourceLength]) continue;
    const targetStart = target.offsets[pair];
    for (let position = 0; position < sourceLength; position++) {
      const word = source.tokens[source.offsets[pair] + position];
      if (firstLink[position] === firstLink[position + 1]) counter.add(word, EMPTY_WORD, 1);
      for (let link = firstLink[position]; link < firstLink[position + 1]; link++) {
        counter.add(word, target.tokens[targetStart + links.target[link]], 1);
      }
    }
    for (let position = 0; position < targetLength; position++) {
      if (lastSource[position] < 0)
        counter.add(EMPTY_WORD, target.tokens[targetStart + position], 1);
    }
  }
  return counter.toCounts();
}

class LinkCounter {
  private readonly numbers: PairMap = new PairMap();
  private readonly sources: IntList = new IntList();
  private readonly targets: IntList = new IntList();
  private readonly counts: FloatList = new FloatList();

  add(source: number, target: number, count: number): void {
    const index = this.numbers.getOrAdd(source, target, this.counts.length);
    if (index === this.counts.length) {
      this.sources.push(source);
      this.targets.push(target);
      this.counts.push(0);
    }
    this.counts.values[index] += count;
  }

  addAll({ sources, targets, counts }: LinkCounts): void {
    for (let at = 0; at < counts.length; at++) this.add(sources[at], targets[at], counts[at]);
  }

  toCounts(): LinkCounts {
    const { sources, targets, counts } = this;
    return { sources: sources.toArray(), targets: targets.toArray(), counts: counts.toArray() };
  }
}

function indexLinks(
  { sources, targets, counts }: LinkCounts,
  sourceRows: number,
  targetRows: number,
): WordLinks {
  const all = sources.map((_, index) => index);
  const byTarget = countingSort(all, targets, targetRows).order;
  const { order, offsets } = countingSort(byTarget, sources, sourceRows);
  const [sourceTotals, targetTotals] = [new Float64Array(sourceRows), new Float64Array(targetRows)];
  for (let index = 0; index < counts.length; index++) {
    sourceTotals[sources[index] + 1] += counts[index];
    targetTotals[targets[index] + 1] += counts[index];
  }
  return {
    offsets,
    targets: order.map((index) => targets[index]),
    counts: counts.map((_, at) => counts[order[at]]),
    sourceTotals,
    targetTotals,
  };
}

/** A stable sort of `items` by their words. */
function countingSort(
  items: Int32Array,
  words: Int32Array,
  rows: number,
): { order: Int32Array; offsets: Int32Array } {
  const offsets = new Int32Array(rows + 1);
  for (const item of items) offsets[words[item] + 2]++;
  for (let row = 0; row < rows; row++) offsets[row + 1] += offsets[row];
  const next = offsets.slice();
  const order = new Int32Array(items.length);
  for (const item of items) order[next[words[item] + 1]++] = item;
  return { order, offsets };
}
