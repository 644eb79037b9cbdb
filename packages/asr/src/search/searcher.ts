import {
  aStar,
  coarseToFine,
  kBest,
  LatticeSpace,
  NGramContext,
  OptimisticContext,
  refine,
  ScoreBounds,
  type Derivation,
  type Hypergraph,
  type WordsOf,
} from '@noisy-channel/decode';
import type { LanguageModel } from '@noisy-channel/lm';
import type { Matrix } from '../math/matrix.js';
import type { Hmms } from '../model/acoustic-model.js';
import { SILENCE_ENTRY } from './entries.js';
import { FirstPass } from './first-pass.js';
import type { LookAhead } from './look-ahead.js';
import type { Network } from './network.js';
import type { SearchSettings } from './options.js';

/** The history that a first pass tells apart when later passes follow. */
export const COARSE_CONTEXT = 1;

export interface Found {
  /** Its labels mean something to the pass's history until the next search. */
  lattice: Hypergraph;
  /** Best first, each with other words. */
  paths: Derivation[];
  /** Whether it is certain that no path at all scores higher than the first. */
  optimal: boolean;
}

/** A lattice that holds too few sentences is rescored again, with up to this many times the beam. */
const MOST_WIDENING = 4;

function needsRivals({ textOnly, nbest, lattices }: SearchSettings): boolean {
  return !textOnly || nbest > 1 || lattices;
}

/** The three searches: one pass over the frames, and then what `decode` does with its lattice. */
export class Searcher {
  readonly pass: FirstPass;
  private bounds: ScoreBounds | undefined;

  constructor(
    model: Hmms,
    private readonly network: Network,
    private readonly lm: LanguageModel,
    lookAhead?: LookAhead,
  ) {
    this.pass = new FirstPass(model, network, lm, lookAhead);
  }

  /** A label's word, if it has one, as the network numbers words. */
  readonly wordsOf: WordsOf = (label) => this.lookUp(this.network.words, label);
  private readonly lmWordsOf: WordsOf = (label) => this.lookUp(this.network.lmWords, label);

  /** Undefined if it was told to stop. */
  search(features: Matrix, settings: SearchSettings): Found | undefined {
    const { pass, lm } = this;
    const isCoarse = settings.search !== 'beam' && lm.order - 1 > COARSE_CONTEXT;
    const contextLength = isCoarse ? COARSE_CONTEXT : lm.order;
    pass.begin({ ...settings, contextLength, rivals: needsRivals(settings) });
    if (!pass.advance(features)) return undefined;
    const lattice = pass.finish();
    let found: Found;
    if (settings.search === 'astar') found = this.searchBestFirst(lattice, settings);
    else if (isCoarse) found = this.rescore(lattice, settings);
    else found = { lattice, paths: this.bestOf(lattice, settings), optimal: true };
    if (found.paths.length === 0) return undefined;
    return { ...found, optimal: found.optimal && pass.exhaustive && (pass.complete || !isCoarse) };
  }

  /** The whole language model's natural log probability of a path. */
  logProbabilityOf(labels: readonly number[]): number {
    const context = new NGramContext(this.lm, { wordsOf: this.lmWordsOf });
    let [state, sum] = [context.start, 0];
    for (const label of labels) {
      sum += context.step(state, label);
      state = context.next;
    }
    return sum + context.finish(state);
  }

  private lookUp(words: Int32Array, label: number): number[] {
    const entry = this.pass.history.entryOf(label);
    return entry > SILENCE_ENTRY ? [words[entry]] : [];
  }

  private bestOf(lattice: Hypergraph, { nbest }: SearchSettings): Derivation[] {
    return kBest(lattice, nbest, { wordsOf: this.wordsOf });
  }

  private contextOf({ lmWeight }: SearchSettings, contextLength?: number): NGramContext {
    return new NGramContext(this.lm, { weight: lmWeight, wordsOf: this.lmWordsOf, contextLength });
  }

  private rescore(coarse: Hypergraph, settings: SearchSettings, widening: number = 1): Found {
    const beam = this.pass.complete ? Infinity : widening * settings.latticeBeam;
    const lengths = this.lm.order > 3 ? [2, undefined] : [undefined];
    const passes = lengths.map((length) => ({ model: this.contextOf(settings, length), beam }));
    const lattice = coarseToFine(coarse, passes, settings.shouldStop);
    const paths = this.bestOf(lattice, settings);
    if (paths.length < settings.nbest && widening < MOST_WIDENING)
      return this.rescore(coarse, settings, 2 * widening);
    return { lattice, paths, optimal: true };
  }

  /** A* over the whole lattice, guided by scores that no longer history could beat. */
  private searchBestFirst(coarse: Hypergraph, settings: SearchSettings): Found {
    const { lmWeight: weight, nbest: count, shouldStop } = settings;
    this.bounds ??= new ScoreBounds(this.lm);
    if (!this.bounds.prepare(shouldStop)) return { lattice: coarse, paths: [], optimal: false };
    const optimistic = new OptimisticContext(this.bounds, {
      weight,
      wordsOf: this.lmWordsOf,
      contextLength: COARSE_CONTEXT,
    });
    const space = new LatticeSpace(
      refine(coarse, optimistic, { shouldStop }),
      this.contextOf(settings),
    );
    const found = aStar(space, { count, wordsOf: this.wordsOf, shouldStop });
    const { derivations, optimal } = found;
    if (optimal && !needsRivals(settings))
      return { lattice: found.lattice, paths: derivations, optimal };
    // A* leaves few rivals behind, and confidences need them. So does a search that ran out of room.
    const rescored = this.rescore(coarse, settings);
    return optimal
      ? { lattice: rescored.lattice, paths: derivations, optimal }
      : { ...rescored, optimal };
  }
}
