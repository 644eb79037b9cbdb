import { IntList, withRoom, type Job, type Reducer } from '@noisy-channel/core';
import { Vocabulary, type AlignedShard } from '@noisy-channel/corpus';
import { REORDERING_COLUMNS } from '../table/table-arrays.js';
import { extractPhrases, FULL_CONFIDENCE, type Extraction } from './extract.js';
import { LinkPatterns } from './link-patterns.js';
import {
  emptyCensus,
  MAX_EXTRACTED_LENGTH,
  MAX_RARE_COUNT,
  type PairCensus,
  type PairStatistics,
} from './pair-statistics.js';
import { RecordReader, RecordWriter } from './records.js';
import { ORIENTATIONS } from './sentence-links.js';

/** The distinct pairs of some target phrases, each as one field for {@link readCountedPair}. */
export interface CountedPairs {
  records: Uint8Array;
  census: PairCensus;
}

interface Counting {
  shard: AlignedShard;
  parameters: Extraction & { maxSingletonLength: number };
  statistics: Uint8Array;
  total: CountedPairs;
}

/** Extracts phrase pairs and counts them, along with their target phrases. */
export const countJob: Job<Counting> = {
  name: 'phrase/count',
  label: () => 'extracting phrases',
  partitions: ({ partitions }) => partitions,
  map: (shard, extraction) => ({
    statistics: extractPhrases(shard, extraction),
  }),
  reduce: ({ maxSingletonLength }) => new PairCounter(maxSingletonLength),
};

/** Fills in all but the source phrase's counts. A record starts with its source, then its count. */
export function readCountedPair(reader: RecordReader, pair: PairStatistics): void {
  pair.sourceLength = reader.numbers(pair.source);
  pair.count = reader.number();
  pair.targetLength = reader.numbers(pair.target);
  pair.targetCount = reader.number();
  pair.targetPartners = reader.number();
  pair.confidence = reader.number() / FULL_CONFIDENCE;
  for (let column = 0; column < REORDERING_COLUMNS; column++) {
    pair.orientations[column] = reader.number();
  }
  pair.linksLength = reader.numbers(pair.links);
  pair.inverseLinksLength = reader.numbers(pair.inverseLinks);
}

class PairCounter implements Reducer<Counting> {
  /** Keyed by the target and source fields together. */
  private readonly pairs: Vocabulary = new Vocabulary();
  private readonly targets: Vocabulary = new Vocabulary();
  private readonly patterns: LinkPatterns = new LinkPatterns();
  private readonly targetOf: IntList = new IntList();
  private readonly targetCounts: IntList = new IntList();
  private readonly targetPartners: IntList = new IntList();
  private orientations: Int32Array = new Int32Array(0);
  private confidences: Float64Array = new Float64Array(0);

  constructor(private readonly maxSingletonLength: number) {}

  add(bytes: Uint8Array): void {
    for (const reader = new RecordReader(bytes); !reader.done;) {
      const start = reader.at;
      reader.field();
      const targetEnd = reader.at;
      reader.field();
      const pair = this.pairs.intern(bytes, start, reader.at);
      if (pair === this.targetOf.length) this.addPair(this.targets.intern(bytes, start, targetEnd));
      this.targetCounts.values[this.targetOf.values[pair]]++;
      this.patterns.add(pair, bytes, reader.field(), reader.at);
      const both = reader.number();
      this.orientations[pair * REORDERING_COLUMNS + ((both / ORIENTATIONS) | 0)]++;
      this.orientations[pair * REORDERING_COLUMNS + ORIENTATIONS + (both % ORIENTATIONS)]++;
      this.confidences[pair] += reader.number();
    }
  }

  finish(): CountedPairs {
    const [records, record] = [new RecordWriter(), new RecordWriter()];
    const keys = new RecordReader(this.pairs.bytes);
    const words = new Int32Array(MAX_EXTRACTED_LENGTH);
    const census = { ...emptyCensus(), pairs: this.pairs.size };
    for (let pair = 0; pair < this.pairs.size; pair++) {
      const count = this.countOf(pair);
      const targetStart = keys.at;
      keys.field();
      const sourceStart = keys.at;
      const sourceLength = keys.numbers(words);
      if (count <= MAX_RARE_COUNT) census.byCount[count]++;
      if (count === 1) census.singletonsByLength[sourceLength]++;
      record.length = 0;
      record.copy(keys.bytes, sourceStart, keys.at);
      record.number(count);
      // A pair that will be pruned still counts towards its source phrase, but needs no more.
      if (count > 1 || sourceLength <= this.maxSingletonLength) {
        record.copy(keys.bytes, targetStart, sourceStart);
        this.writeStatistics(pair, count, record);
      }
      records.field(record.bytes, 0, record.length);
    }
    return { records: records.toArray(), census };
  }

  private addPair(target: number): void {
    if (target === this.targetCounts.length) {
      this.targetCounts.push(0);
      this.targetPartners.push(0);
    }
    this.targetPartners.values[target]++;
    this.targetOf.push(target);
    this.orientations = withRoom(this.orientations, this.targetOf.length * REORDERING_COLUMNS);
    this.confidences = withRoom(this.confidences, this.targetOf.length);
  }

  private countOf(pair: number): number {
    const row = pair * REORDERING_COLUMNS;
    return this.orientations[row] + this.orientations[row + 1] + this.orientations[row + 2];
  }

  private writeStatistics(pair: number, count: number, record: RecordWriter): void {
    const target = this.targetOf.values[pair];
    record.number(this.targetCounts.values[target]);
    record.number(this.targetPartners.values[target]);
    record.number(Math.round(this.confidences[pair] / count));
    for (let column = 0; column < REORDERING_COLUMNS; column++) {
      record.number(this.orientations[pair * REORDERING_COLUMNS + column]);
    }
    this.patterns.writeBest(pair, record);
  }
}
