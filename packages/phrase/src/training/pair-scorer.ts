import {
  COUNT_COLUMNS,
  LOG_FLOOR,
  REORDERING_COLUMNS,
  type TableShape,
} from '../table/table-arrays.js';
import type { PhraseEntry } from '../table/table-builder.js';
import { SOURCE_SIDE, TARGET_SIDE } from './link-patterns.js';
import { MAX_EXTRACTED_LENGTH, type PairCensus, type PairStatistics } from './pair-statistics.js';
import { ORIENTATIONS } from './sentence-links.js';
import { Smoother, type PhraseSmoothing } from './smoothing.js';
import { EMPTY_WORD, linkCount, type WordLinks } from './word-links.js';

const MOSES_SCORES = 4;
const EXTRA_SCORES = 6;
const ORIENTATION_PRIOR = 0.5;
const LEAST_CONFIDENCE = 0.05;

export interface ScoringParameters {
  smoothing: PhraseSmoothing;
  extraScores: boolean;
  keepCounts: boolean;
  census: PairCensus;
  wordLinks: WordLinks;
}

export function shapeOf({ extraScores, keepCounts }: ScoringParameters): TableShape {
  return {
    scoreColumns: MOSES_SCORES + (extraScores ? EXTRA_SCORES : 0),
    reorderingColumns: REORDERING_COLUMNS,
    countColumns: keepCounts ? COUNT_COLUMNS : 0,
  };
}

/** Turns a pair's counts into p(f|e), lex(f|e), p(e|f), lex(e|f) and its reordering scores. */
export class PairScorer {
  private readonly smoother: Smoother;
  private readonly wordLinks: WordLinks;
  private readonly scores: Float64Array;
  private readonly reordering: Float64Array = new Float64Array(REORDERING_COLUMNS);
  private readonly counts: Float64Array = new Float64Array(COUNT_COLUMNS);
  private readonly sums: Float64Array = new Float64Array(MAX_EXTRACTED_LENGTH);
  private readonly partners: Int32Array = new Int32Array(MAX_EXTRACTED_LENGTH);
  /** How many words of each side had no link when its lexical weight was last worked out. */
  private readonly unlinked: Int32Array = new Int32Array(2);
  private readonly entry: Required<PhraseEntry>;
  // Views of each length, made once: one for every entry would cost more than scoring it.
  private readonly sourceViews: Int32Array[];
  private readonly targetViews: Int32Array[];
  private readonly linkViews: Int32Array[];

  constructor(
    parameters: ScoringParameters,
    private readonly pair: PairStatistics,
  ) {
    this.smoother = new Smoother(parameters.smoothing, parameters.census);
    this.wordLinks = parameters.wordLinks;
    this.scores = new Float64Array(shapeOf(parameters).scoreColumns);
    this.sourceViews = prefixesOf(pair.source);
    this.targetViews = prefixesOf(pair.target);
    this.linkViews = prefixesOf(pair.links);
    const { scores, reordering, counts } = this;
    const { source, target, links } = pair;
    this.entry = { source, target, links, scores, reordering, counts };
  }

  /** The entry for the pair as it now stands, valid until the next call. */
  score(): PhraseEntry {
    const { pair, scores, reordering, counts, entry } = this;
    const count = this.smoother.adjust(pair.count, pair.sourcePartners, pair.targetPartners);
    scores[0] = Math.log(count / pair.targetCount);
    scores[1] = this.lexicalWeight(SOURCE_SIDE);
    scores[2] = Math.log(count / pair.sourceCount);
    scores[3] = this.lexicalWeight(TARGET_SIDE);
    if (scores.length > MOSES_SCORES) this.addExtraScores();
    const total = pair.count + ORIENTATIONS * ORIENTATION_PRIOR;
    for (let column = 0; column < REORDERING_COLUMNS; column++) {
      reordering[column] = Math.log((pair.orientations[column] + ORIENTATION_PRIOR) / total);
    }
    counts[0] = pair.targetCount;
    counts[1] = pair.sourceCount;
    counts[2] = pair.count;
    entry.source = this.sourceViews[pair.sourceLength];
    entry.target = this.targetViews[pair.targetLength];
    entry.links = this.linkViews[pair.linksLength];
    return entry;
  }

  /** How far the four can be trusted: rare phrases and doubtful links make them too high. */
  private addExtraScores(): void {
    const { pair, scores, unlinked } = this;
    scores[4] = Number(pair.count === 1);
    scores[5] = 1 / pair.sourceCount;
    scores[6] = 1 / pair.targetCount;
    scores[7] = Math.log(Math.max(pair.confidence, LEAST_CONFIDENCE));
    scores[8] = unlinked[SOURCE_SIDE];
    scores[9] = unlinked[TARGET_SIDE];
  }

  /** Koehn, Och and Marcu (2003): each word of one side, averaged over the words linked to it. */
  lexicalWeight(side: number): number {
    const { pair, sums, partners } = this;
    const inverse = side === SOURCE_SIDE && pair.inverseLinksLength > 0;
    const links = inverse ? pair.inverseLinks : pair.links;
    const linksLength = inverse ? pair.inverseLinksLength : pair.linksLength;
    const length = side === SOURCE_SIDE ? pair.sourceLength : pair.targetLength;
    for (let position = 0; position < length; position++) sums[position] = partners[position] = 0;
    for (let at = 0; at < linksLength; at += 2) {
      const position = links[at + side];
      sums[position] += this.probability(pair.source[links[at]], pair.target[links[at + 1]], side);
      partners[position]++;
    }
    let product = 1;
    this.unlinked[side] = 0;
    for (let position = 0; position < length; position++) {
      if (partners[position] === 0) this.unlinked[side]++;
      if (partners[position] > 0) product *= sums[position] / partners[position];
      else if (side === SOURCE_SIDE)
        product *= this.probability(pair.source[position], EMPTY_WORD, side);
      else product *= this.probability(EMPTY_WORD, pair.target[position], side);
    }
    return Math.max(Math.log(product), LOG_FLOOR);
  }

  /** Of the word on `side`, given the other. */
  private probability(source: number, target: number, side: number): number {
    const { wordLinks } = this;
    const total =
      side === SOURCE_SIDE
        ? wordLinks.targetTotals[target + 1]
        : wordLinks.sourceTotals[source + 1];
    return linkCount(wordLinks, source, target) / total;
  }
}

function prefixesOf(array: Int32Array): Int32Array[] {
  return Array.from({ length: array.length + 1 }, (_, length) => array.subarray(0, length));
}
