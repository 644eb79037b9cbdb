import type { Stored } from './store.js';

/** The data of one job. All of it is plain: numbers, strings, typed arrays, objects and arrays. */
export interface JobTypes {
  shard: unknown;
  /** Read by every `map` and `reduce`, changed only by `update`. */
  parameters: unknown;
  /** What one shard gives one partition. */
  statistics?: unknown;
  /** What one partition's statistics reduce to. */
  total?: unknown;
  /** What a shard must carry from round to round, such as a sampler's links. */
  state?: unknown;
  /** What a shard would like to carry, but can rebuild, such as features or an index. */
  cache?: unknown;
  /** A shard's own result, such as its word links. */
  output?: unknown;
}

export interface ShardContext<T extends JobTypes> {
  /** The shard's place in the corpus, from 0: a seed that depends on the data alone. */
  index: number;
  /** `map` may change this in place if it returns it. */
  state: T['state'] | undefined;
  /** From any earlier round of this run: on a cluster, the last one that this node did. */
  cache: T['cache'] | undefined;
}

/** The runner takes these arrays over, so none may be scratch space or a view of it. */
export interface MapResult<T extends JobTypes> {
  /** One entry for each partition; `undefined` where the shard has nothing for it. */
  statistics?: (T['statistics'] | undefined)[];
  /** Left out, the state stays as it was. So does the cache. */
  state?: T['state'];
  cache?: T['cache'];
  output?: T['output'];
}

/** Its result must not depend on the order of `add`s: count in integers or on an `ExactGrid`. */
export interface Reducer<T extends JobTypes> {
  add(statistics: T['statistics']): void;
  finish(): T['total'];
}

/** A trainer, written as rounds of map, reduce and update. It knows nothing of where it runs. */
export interface Job<T extends JobTypes> {
  /** `package/name`. A worker finds the job by this name among the package's `./jobs` export. */
  readonly name: string;

  /** What the round does, in words for a progress bar. */
  label(parameters: T['parameters']): string;

  /**
   * Into how many partitions the round's statistics are keyed. They wait in the store until every
   * shard is mapped, and are then reduced side by side. Without partitions, a single reducer takes
   * each shard's statistics as they arrive and nothing waits: the right form for EM's sums.
   */
  partitions?(parameters: T['parameters']): number | undefined;

  /** Pure: the result depends on the arguments alone, and not on whether the cache was there. */
  map(shard: T['shard'], parameters: T['parameters'], context: ShardContext<T>): MapResult<T>;

  reduce?(parameters: T['parameters'], partition: number): Reducer<T>;

  /**
   * Merges what several shards gave one partition, so that a node sends less. The total must come
   * out the same to the bit however the shards are grouped. It may change the parts in place.
   */
  combine?(
    parts: T['statistics'][],
    parameters: T['parameters'],
    partition: number,
  ): T['statistics'];

  /**
   * Ends a round; without it, the job has only one. It may change the parameters' arrays in place,
   * which spares the copy that a new array needs to reach other threads.
   */
  update?(
    parameters: T['parameters'],
    totals: readonly Stored<T['total']>[],
  ): { parameters: T['parameters']; done: boolean };
}

export type AnyJob = Job<JobTypes>;

/** What the last round left. Release the stored values when done with them. */
export interface JobResult<T extends JobTypes> {
  parameters: T['parameters'];
  /** One for each partition. */
  totals: Stored<T['total']>[];
  /** One for each shard that gave an output, in the order of the shards. */
  outputs: Stored<T['output']>[];
}
