import {
  onDemand,
  releaseAll,
  type Job,
  type JobResult,
  type JobTypes,
  type Runner,
  type Stored,
} from '@noisy-channel/core';
import type { FeaturePipeline } from '../features/pipeline.js';
import { newMatrix } from '../math/matrix.js';
import { featuresJob } from './features-job.js';
import type { Role } from './roles.js';
import { spansOf, type Shard, type Speech } from './shard.js';

/** A shard's speech, and what is known of it without loading it. */
export interface StoredSpeech {
  speech: Stored<Speech>;
  role: Role;
  /** The frames of each utterance. */
  lengths: number[];
}

type Product = Exclude<keyof Shard, keyof Speech>;

/** The copies together teach about as much as the speech itself does once more. */
const WORTH_OF_A_COPY = 0.5;

/** The shards of speech, with the features, alignments and lattices that each stage hands to the next. */
export class TrainingSet {
  private readonly products: { [P in Product]-?: Stored<Shard[P]>[] } = {
    features: [],
    alignment: [],
    lattice: [],
  };

  /** @param shards With the copies last. They stay the caller's to release. */
  constructor(
    private readonly runner: Runner,
    private readonly shards: readonly StoredSpeech[],
  ) {}

  /** The frames of each utterance, the copies aside. */
  get lengths(): number[] {
    return this.shards.flatMap(({ role, lengths }) => (role === 'copy' ? [] : lengths));
  }

  /** How much there is to learn from, by which models are sized. */
  get frames(): number {
    return this.shards
      .flatMap(({ role, lengths }) =>
        lengths.map((length) => length * (role === 'copy' ? WORTH_OF_A_COPY : 1)),
      )
      .reduce((sum, length) => sum + length, 0);
  }

  /** The shards of one role. It borrows this set's features and alignments until it has its own. */
  subset(role: Role): TrainingSet {
    const isWanted = (_: unknown, index: number): boolean => this.shards[index].role === role;
    const borrow = <T>(values: Stored<T>[]): Stored<T>[] =>
      values.filter(isWanted).map((value) => onDemand(() => value.load()));
    const subset = new TrainingSet(this.runner, this.shards.filter(isWanted));
    subset.keep('features', borrow(this.products.features));
    subset.keep('alignment', borrow(this.products.alignment));
    return subset;
  }

  run<T extends JobTypes & { shard: Shard }>(
    job: Job<T>,
    parameters: T['parameters'],
  ): Promise<JobResult<T>> {
    const { features, alignment, lattice } = this.products;
    const shards = this.shards.map(({ speech }, index) =>
      onDemand(() => ({
        ...speech.load(),
        features: features.at(index)?.load() ?? newMatrix(0, 0),
        alignment: alignment.at(index)?.load() ?? new Int32Array(0),
        lattice: lattice.at(index)?.load(),
      })),
    );
    return this.runner.run(job, shards, parameters);
  }

  /** Takes a job's outputs over, in place of the earlier ones. */
  keep<P extends Product>(product: P, outputs: Stored<Shard[P]>[]): void {
    const values = this.products[product] as Stored<Shard[P]>[];
    releaseAll(values.splice(0, Infinity, ...outputs));
  }

  async computeFeatures(pipeline: FeaturePipeline): Promise<void> {
    this.keep('features', []);
    this.keep('features', (await this.run(featuresJob, pipeline.toPart())).outputs);
  }

  /** Each utterance's words, the copies aside. */
  transcripts(): (readonly string[])[] {
    return this.shards.flatMap(({ role, speech }) =>
      role === 'copy' ? [] : speech.load().transcripts,
    );
  }

  /** Each utterance's alignment, the copies aside. */
  *eachAlignment(): Generator<Int32Array> {
    for (const [index, { speech, role }] of this.shards.entries()) {
      if (role === 'copy') return;
      const alignment = this.products.alignment[index].load();
      for (const { start, end } of spansOf(speech.load())) yield alignment.subarray(start, end);
    }
  }

  release(): void {
    releaseAll(Object.values(this.products).flat());
  }
}
