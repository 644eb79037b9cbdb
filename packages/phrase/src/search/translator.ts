import { aStar, kBest, refine, type Hypergraph, type WordsOf } from '@noisy-channel/decode';
import type { TranslationSystem } from '../system/translation-system.js';
import { BeamSearch, type Pruning } from './beam-search.js';
import { OptionCollector } from './collect-options.js';
import { Coverages } from './coverages.js';
import { describePath } from './describe-path.js';
import { looseBound } from './loose-bound.js';
import { OptimisticSpace } from './optimistic-space.js';
import type { OptionTable } from './option-table.js';
import { SentenceModels } from './sentence-models.js';
import { settle, type Settings, type TranslateOptions } from './settings.js';
import type { Translation } from './translation.js';

/** Sums of the same scores, taken in different orders, differ by less than this. */
const ROUNDING = 1e-7;

/** A translation's lattice, with the words of its labels. */
export interface TranslationLattice {
  lattice: Hypergraph;
  textOf: (label: number) => readonly string[];
}

/**
 * Translates tokenised sentences with one system. It shares the system's arrays and keeps scratch
 * space and caches of its own, so make one for each thread, and a new one for new weights.
 */
export class Translator {
  private readonly collector: OptionCollector;
  private readonly options: OptionTable;
  private readonly coverages: Coverages;
  private readonly beamSearch: BeamSearch;
  private readonly models: SentenceModels;
  private readonly wordsOf: WordsOf = (option) => this.options.targetOf(option);

  constructor(readonly system: TranslationSystem) {
    this.collector = new OptionCollector(system);
    this.options = this.collector.options;
    this.coverages = new Coverages(this.options);
    this.beamSearch = new BeamSearch(this.options, this.coverages);
    this.models = new SentenceModels(this.options);
  }

  /** Distinct translations, best first. There is at least one unless the search was stopped. */
  translate(tokens: readonly string[], options: TranslateOptions = {}): Translation[] {
    const settings = settle(tokens.length, options);
    if (!this.collector.collect(tokens, options, settings.shouldStop)) return [];
    if (settings.search === 'astar') return this.prove(settings);
    return this.search(settings);
  }

  /** The translations that beam or coarse-to-fine search leaves. A node's tag counts source words. */
  lattice(
    tokens: readonly string[],
    options: TranslateOptions = {},
  ): TranslationLattice | undefined {
    const settings = settle(tokens.length, options);
    if (!this.collector.collect(tokens, options, settings.shouldStop)) return undefined;
    const lattice = this.searchLattice(settings);
    if (!lattice) return undefined;
    const texts = new Map<number, readonly string[]>();
    for (const label of lattice.labels)
      if (label >= 0) texts.set(label, this.options.textOf(label));
    return { lattice, textOf: (label) => texts.get(label) ?? [] };
  }

  private search(settings: Settings): Translation[] {
    const { beamSearch, options, wordsOf } = this;
    const { search, nbest, beam, shouldStop } = settings;
    if (options.length === 0) return [describePath(options, [])];
    if (search !== 'coarse-to-fine' && nbest === 1) {
      const isDone = beamSearch.run(this.models.exact(), this.pruning(beam), false, shouldStop);
      return isDone ? [describePath(options, beamSearch.bestPath())] : [];
    }
    const lattice = this.searchLattice(settings);
    if (!lattice) return [];
    const derivations = kBest(lattice, nbest, { wordsOf, shouldStop });
    return derivations.map(({ labels }) => describePath(options, labels));
  }

  private searchLattice({ search, beam, shouldStop }: Settings): Hypergraph | undefined {
    const { beamSearch, models } = this;
    const pruning = this.pruning(beam);
    const isCoarse = search === 'coarse-to-fine';
    const first = models.exact(isCoarse ? 1 : undefined);
    if (!beamSearch.run(first, pruning, true, shouldStop)) return undefined;
    const lattice = beamSearch.lattice();
    if (!isCoarse) return lattice;
    return refine(lattice, models.exact(), { beam: pruning.width, shouldStop });
  }

  /** Beam search gives the scores to beat, and A* either beats them or proves that nothing can. */
  private prove(settings: Settings): Translation[] {
    const { options, coverages, wordsOf } = this;
    const { nbest, budget, shouldStop } = settings;
    const found = this.search(settings);
    if (options.length === 0) return found.map((only) => bounded(only, true, only.score));
    const optimistic = found.length > 0 && this.models.optimistic(shouldStop);
    if (!optimistic) return found;
    const space = new OptimisticSpace(options, coverages, this.models.exact(), optimistic);
    if (!space.prepare(8 * budget, shouldStop)) {
      if (shouldStop()) return found;
      const upperBound = looseBound(options, optimistic, coverages.limit);
      return found.map((translation) => bounded(translation, false, upperBound));
    }
    const floor = found.length === nbest ? found[nbest - 1].score - ROUNDING : -Infinity;
    const result = aStar(space, { count: nbest, floor, wordsOf, budget, shouldStop });
    const better = result.derivations.map(({ labels }) => describePath(options, labels));
    return bestDistinct([...found, ...better], nbest).map((translation) =>
      bounded(translation, result.optimal, result.upperBound),
    );
  }

  private pruning(beam: number): Pruning {
    const { weights, languageModels } = this.system;
    const unit =
      languageModels.reduce((sum, { offset }) => sum + Math.abs(weights[offset]), 0) || 1;
    return { limit: beam, width: unit * (2 + 1.5 * Math.log(beam)) };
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
