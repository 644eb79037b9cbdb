import { concatenate, IntList, type Job } from '@noisy-channel/core';
import { Vocabulary } from '@noisy-channel/corpus';
import { hashPhrase, type TableArrays } from '../table/table-arrays.js';
import { PhraseTableBuilder } from '../table/table-builder.js';
import { readCountedPair, type CountedPairs } from './count-job.js';
import { TARGET_SIDE } from './link-patterns.js';
import { PairScorer, shapeOf, type ScoringParameters } from './pair-scorer.js';
import { MAX_EXTRACTED_LENGTH, PairStatistics } from './pair-statistics.js';
import { PartitionedRecords, RecordReader } from './records.js';

export interface Pruning {
  /** How many translations of a source phrase to keep: the most frequent. */
  maxTranslations: number;
  /** A pair seen only once is dropped if its source phrase has more words than this. */
  maxSingletonLength: number;
}

interface Scoring {
  shard: CountedPairs;
  parameters: ScoringParameters & Pruning & { partitions: number };
  statistics: Uint8Array;
  total: TableArrays;
}

/** Regroups counted pairs by source phrase, then prunes and scores them into pieces of a table. */
export const scoreJob: Job<Scoring> = {
  name: 'phrase/score',
  label: () => 'scoring phrases',
  partitions: ({ partitions }) => partitions,

  map({ records }, { partitions }) {
    const bySource = new PartitionedRecords(partitions);
    const words = new Int32Array(MAX_EXTRACTED_LENGTH);
    for (const reader = new RecordReader(records); !reader.done;) {
      const start = reader.field();
      const end = reader.at;
      reader.at = start;
      bySource.writerFor(hashPhrase(words, 0, reader.numbers(words))).field(records, start, end);
      reader.at = end;
    }
    return { statistics: bySource.toArrays() };
  },

  reduce(parameters) {
    const pieces: Uint8Array[] = [];
    return {
      add: (records) => void pieces.push(records),
      finish: () => new SourceGroups(concatenate(Uint8Array, pieces), parameters).toPiece(),
    };
  },
};

const NONE = -1;

/** The pairs of one partition, in a linked list for each source phrase. */
class SourceGroups {
  private readonly reader: RecordReader;
  private readonly pair: PairStatistics = new PairStatistics();
  private readonly scorer: PairScorer;
  private readonly heads: IntList = new IntList();
  private readonly next: IntList = new IntList();
  private readonly starts: IntList = new IntList();
  private readonly counts: IntList = new IntList();
  /** The records of the current source phrase that may be kept. */
  private readonly candidates: number[] = [];

  constructor(
    records: Uint8Array,
    private readonly parameters: Scoring['parameters'],
  ) {
    const reader = (this.reader = new RecordReader(records));
    this.scorer = new PairScorer(parameters, this.pair);
    const sources = new Vocabulary();
    while (!reader.done) {
      const end = reader.number() + reader.at;
      this.starts.push(reader.at);
      const source = sources.intern(records, reader.field(), reader.at);
      if (source === this.heads.length) this.heads.push(NONE);
      this.next.push(this.heads.values[source]);
      this.heads.values[source] = this.counts.length;
      this.counts.push(reader.number());
      reader.at = end;
    }
  }

  toPiece(): TableArrays {
    const builder = new PhraseTableBuilder(shapeOf(this.parameters));
    for (let source = 0; source < this.heads.length; source++) {
      this.gather(this.heads.values[source]);
      for (const record of this.rank()) {
        this.read(record);
        builder.add(this.scorer.score());
      }
    }
    return builder.buildPiece();
  }

  /** Counts a source phrase over all its pairs, pruned or not. */
  private gather(head: number): void {
    const { pair, reader, candidates } = this;
    reader.at = this.starts.values[head];
    const leastCount = reader.numbers(pair.source) > this.parameters.maxSingletonLength ? 2 : 1;
    pair.sourceCount = pair.sourcePartners = 0;
    let kept = 0;
    for (let record = head; record !== NONE; record = this.next.values[record]) {
      const count = this.counts.values[record];
      pair.sourceCount += count;
      pair.sourcePartners++;
      if (count >= leastCount) candidates[kept++] = record;
    }
    candidates.length = kept;
  }

  /** By count, then lexical weight, then bytes: an order that partitioning cannot change. */
  private rank(): number[] {
    if (this.candidates.length < 2) return this.candidates;
    const ranked = this.candidates.map((record) => {
      this.read(record);
      return { record, count: this.pair.count, weight: this.scorer.lexicalWeight(TARGET_SIDE) };
    });
    ranked.sort(
      (left, right) =>
        right.count - left.count ||
        right.weight - left.weight ||
        this.compareBytes(left.record, right.record),
    );
    return ranked.slice(0, this.parameters.maxTranslations).map(({ record }) => record);
  }

  /** The records of two distinct pairs differ before either ends. */
  private compareBytes(left: number, right: number): number {
    const { bytes } = this.reader;
    let [leftAt, rightAt] = [this.starts.values[left], this.starts.values[right]];
    for (; left !== right && bytes[leftAt] === bytes[rightAt]; rightAt++) leftAt++;
    return bytes[leftAt] - bytes[rightAt];
  }

  private read(record: number): void {
    this.reader.at = this.starts.values[record];
    readCountedPair(this.reader, this.pair);
  }
}
