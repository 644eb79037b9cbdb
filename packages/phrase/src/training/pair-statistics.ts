import { REORDERING_COLUMNS } from '../table/table-arrays.js';

/** The longest phrase that training extracts: a position must fit in a one-byte varint. */
export const MAX_EXTRACTED_LENGTH = 32;

/** Counts above this are not smoothed or pruned, so they are not told apart. */
export const MAX_RARE_COUNT = 10;

/** What smoothing and pruning need to know of all the distinct pairs. */
export interface PairCensus {
  pairs: number;
  /** How many pairs were seen once, twice and so on, at those indexes. */
  byCount: number[];
  /** How many pairs were seen once, by the length of their source phrase. */
  singletonsByLength: number[];
}

export function emptyCensus(): PairCensus {
  return {
    pairs: 0,
    byCount: new Array<number>(MAX_RARE_COUNT + 1).fill(0),
    singletonsByLength: new Array<number>(MAX_EXTRACTED_LENGTH + 1).fill(0),
  };
}

export function addCensuses(left: PairCensus, right: PairCensus): PairCensus {
  return {
    pairs: left.pairs + right.pairs,
    byCount: left.byCount.map((pairs, count) => pairs + right.byCount[count]),
    singletonsByLength: left.singletonsByLength.map(
      (pairs, length) => pairs + right.singletonsByLength[length],
    ),
  };
}

/** One distinct phrase pair with all that was counted of it. One object is refilled for each. */
export class PairStatistics {
  readonly source: Int32Array = new Int32Array(MAX_EXTRACTED_LENGTH);
  sourceLength: number = 0;
  readonly target: Int32Array = new Int32Array(MAX_EXTRACTED_LENGTH);
  targetLength: number = 0;
  /** The most frequent links, as source and target position in turn. */
  readonly links: Int32Array = new Int32Array(2 * MAX_EXTRACTED_LENGTH ** 2);
  linksLength: number = 0;
  /** Where a tie gives other links for explaining the source; else empty. */
  readonly inverseLinks: Int32Array = new Int32Array(2 * MAX_EXTRACTED_LENGTH ** 2);
  inverseLinksLength: number = 0;
  count: number = 0;
  targetCount: number = 0;
  sourceCount: number = 0;
  /** With how many distinct phrases each side was paired. */
  targetPartners: number = 0;
  sourcePartners: number = 0;
  /** The mean over the pair's occurrences of its weakest link's confidence. */
  confidence: number = 0;
  readonly orientations: Int32Array = new Int32Array(REORDERING_COLUMNS);
}
