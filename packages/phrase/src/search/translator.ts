import { aStar, derivations, HypergraphBuilder, NO_LABEL } from '@noisy-channel/decode';
import type { Hypergraph, LabelText, WordsOf } from '@noisy-channel/decode';
import { OrderRescorer, RESCORED } from '../system/order-features.js';
import type { TranslationSystem } from '../system/translation-system.js';
import { BeamSearch } from './beam-search.js';
import { CoarsePass } from './coarse-pass.js';
import { OptionCollector } from './collect-options.js';
import { describePath } from './describe-path.js';
import { ExactSpace } from './exact-space.js';
import { GuessedMoves } from './guessed-moves.js';
import { GuidedMoves, MAX_GUIDED_JUMP } from './guided-moves.js';
import { looseBound } from './loose-bound.js';
import type { Moves } from './moves.js';
import { OptionEstimates } from './option-estimates.js';
import { longestJump, type OptionTable } from './option-table.js';
import { pruningFor, unitOfWidth, widened, type Pruning } from './pruning.js';
import { SentenceModels } from './sentence-models.js';
import { checkReach, settle, type Settings, type TranslateOptions } from './settings.js';
import type { Translation } from './translation.js';

/** Sums of the same scores, taken in different orders, differ by less than this. */
const ROUNDING = 1e-7;

/** In bytes. Only lines of thousands of words need more. */
const COARSE_ROOM = 200_000_000;

/** While an n-best list comes out too short, search runs again with its widths times these. */
const WIDENINGS = [1, 2, 8, 100];

/** A*'s coarse pass may take as much memory as the arcs of its budget. */
const BYTES_PER_ARC = 100;

/** A sentence's translations, with the words of the labels. A path's weight is its model score. */
export interface TranslationLattice {
  lattice: Hypergraph;
  textOf: LabelText;
}

/**
 * Translates tokenised sentences with one system. It shares the system's arrays and keeps scratch
 * space and caches of its own, so make one for each thread, and a new one for new weights.
 */
export class Translator {
  private readonly collector: OptionCollector;
  private readonly options: OptionTable;
  private readonly estimates: OptionEstimates;
  private readonly guessedMoves: GuessedMoves;
  private readonly beamSearch: BeamSearch;
  private readonly coarse: CoarsePass;
  private readonly models: SentenceModels;
  private readonly unit: number;
  private readonly rescorer: OrderRescorer | undefined;
  private readonly wordsOf: WordsOf = (option) => this.options.targetOf(option);

  constructor(readonly system: TranslationSystem) {
    this.collector = new OptionCollector(system);
    this.options = this.collector.options;
    this.estimates = new OptionEstimates(this.options);
    this.guessedMoves = new GuessedMoves(this.options, this.estimates);
    this.beamSearch = new BeamSearch(this.options, this.estimates);
    this.coarse = new CoarsePass(this.options);
    this.models = new SentenceModels(this.options);
    this.unit = unitOfWidth(system);
    this.rescorer = OrderRescorer.of(system);
  }

  /** Distinct translations, best first. There is at least one unless the search was stopped. */
  translate(tokens: readonly string[], options: TranslateOptions = {}): Translation[] {
    const settings = this.prepare(tokens, options);
    if (!settings) return [];
    const { nbest } = settings;
    if (this.rescorer) settings.nbest = Math.max(nbest, RESCORED);
    const found = settings.search === 'astar' ? this.prove(settings) : this.search(settings);
    return this.rescorer?.rescore(found).slice(0, nbest) ?? found;
  }

  /** The lattice that beam or coarse-to-fine search leaves. If it is stopped, there are no paths. */
  lattice(tokens: readonly string[], options: TranslateOptions = {}): TranslationLattice {
    const settings = this.prepare(tokens, options);
    let hypotheses;
    if (settings && tokens.length > 0) {
      const [moves, pruning] = this.plan(settings);
      const model = this.models.exact();
      hypotheses = this.beamSearch.run(moves, model, pruning, true, settings.shouldStop);
    }
    const lattice = hypotheses?.lattice() ?? this.latticeWithoutArcs(tokens.length === 0);
    const labels = [...new Set(lattice.labels)].filter((label) => label !== NO_LABEL);
    const texts = new Map(labels.map((label) => [label, this.options.textOf(label)]));
    return { lattice, textOf: (label) => texts.get(label) ?? [] };
  }

  private prepare(tokens: readonly string[], options: TranslateOptions): Settings | undefined {
    const settings = settle(tokens.length, options);
    checkReach(tokens.length, longestJump(this.system.distortionLimit, tokens.length));
    if (!this.collector.collect(tokens, options, settings.shouldStop)) return undefined;
    this.estimates.reset();
    return settings;
  }

  private search(settings: Settings): Translation[] {
    const { options, wordsOf } = this;
    const { nbest, shouldStop } = settings;
    if (options.length === 0) return [describePath(options, [])];
    const [moves, narrowest] = this.plan(settings);
    const model = this.models.exact();
    let translations: Translation[] = [];
    for (const factor of WIDENINGS) {
      const pruning = widened(narrowest, factor);
      const hypotheses = this.beamSearch.run(moves, model, pruning, nbest > 1, shouldStop);
      if (!hypotheses) break;
      if (nbest === 1) return [describePath(options, hypotheses.bestPath())];
      const listed: Translation[] = [];
      for (const { labels } of derivations(hypotheses.lattice(), { wordsOf })) {
        if (listed.push(describePath(options, labels)) === nbest || shouldStop()) break;
      }
      translations = factor === 1 ? listed : bestDistinct([...translations, ...listed], nbest);
      if (translations.length === nbest || shouldStop()) break;
    }
    return translations;
  }

  private plan({ search, beam, nbest, shouldStop }: Settings): [Moves, Pruning] {
    const guided = search === 'beam' ? undefined : this.guide(shouldStop);
    return [guided ?? this.guess(), pruningFor(this.unit, beam, nbest, guided !== undefined)];
  }

  /** Runs the coarse pass, unless its space is too large to pay. */
  private guide(shouldStop: () => boolean): Moves | undefined {
    const { options, estimates, coarse } = this;
    if (options.jumpLimit > MAX_GUIDED_JUMP) return undefined;
    const chosen = estimates.bestOptions.subarray(0, options.spanCount);
    if (!coarse.run(this.models.exact(true), chosen, COARSE_ROOM, shouldStop)) return undefined;
    return new GuidedMoves(options, estimates, coarse);
  }

  private guess(): Moves {
    this.guessedMoves.reset(this.models.exact(true));
    return this.guessedMoves;
  }

  /** Beam search gives the scores to beat, and A* either beats them or proves that nothing can. */
  private prove(settings: Settings): Translation[] {
    const { options, coarse, models, wordsOf } = this;
    const { nbest, budget, shouldStop } = settings;
    const found = this.search(settings);
    if (options.length === 0) return found.map((only) => bounded(only, true, only.score));
    const optimistic = found.length > 0 && models.optimistic(shouldStop);
    if (!optimistic) return found;
    const everyOption = new Int32Array(options.optionCount).map((_, option) => option);
    if (!coarse.run(optimistic, everyOption, BYTES_PER_ARC * budget, shouldStop)) {
      if (shouldStop()) return found;
      const upperBound = looseBound(options, optimistic, options.jumpLimit);
      return found.map((translation) => bounded(translation, false, upperBound));
    }
    const space = new ExactSpace(options, coarse, models.exact());
    const floor = found.length === nbest ? found[nbest - 1].score - ROUNDING : -Infinity;
    const result = aStar(space, { count: nbest, floor, wordsOf, budget, shouldStop });
    const better = result.derivations.map(({ labels }) => describePath(options, labels));
    return bestDistinct([...found, ...better], nbest).map((translation) =>
      bounded(translation, result.optimal, result.upperBound),
    );
  }

  private latticeWithoutArcs(isEmptyLine: boolean): Hypergraph {
    const builder = new HypergraphBuilder();
    const goal = builder.addNode();
    if (isEmptyLine) builder.addEdge([], goal, describePath(this.options, []).score);
    return builder.build(goal);
  }
}

function bounded(translation: Translation, isProved: boolean, bound: number): Translation {
  const upperBound = Math.max(bound, translation.score);
  const optimal = isProved || translation.score >= upperBound - ROUNDING;
  return { ...translation, optimal, upperBound };
}

function bestDistinct(translations: Translation[], count: number): Translation[] {
  const best = new Map<string, Translation>();
  for (const translation of translations.sort((first, second) => second.score - first.score)) {
    const key = JSON.stringify(translation.words);
    if (!best.has(key)) best.set(key, translation);
  }
  return [...best.values()].slice(0, count);
}
