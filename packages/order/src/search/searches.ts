import { aStar, coarseToFine, kBest, type Hypergraph } from '@noisy-channel/decode';
import type { Bag } from '../bag.js';
import { NGramScorer } from '../ngram/ngram-scorer.js';
import { scoreOrders, wholeModel, type Feature } from '../scorer.js';
import { BeamSearch } from './beam-search.js';
import type { SearchSettings } from './options.js';
import { MAX_EXACT_ITEMS, OrderSpace } from './order-space.js';

/** An order of a bag's entries, with its exact scores. */
export interface Order {
  entries: number[];
  score: number;
  /** Unweighted, one for each feature. */
  features: number[];
  optimal: boolean;
}

/** More arcs than the 109,600 of all the orders of 8 words, so their search always ends. */
const LEAST_BUDGET = 2 ** 17;
/** Under n-gram models alone, orders share states, and an arc takes far less memory. */
const NGRAM_BUDGET = 2 ** 20;

/** The first pass of coarse-to-fine remembers this many words. */
const COARSE_CONTEXT = 2;
/** The second follows orders whose first-pass score is within this of the best, per unit weight. */
const FINE_BEAM = 5;

/** The three searches under one set of features, whose scorers must have begun the bag. */
export class Searches {
  private readonly beamSearch: BeamSearch;
  /** The features whose models are n-grams. */
  private readonly ngrams: Feature[];
  private readonly coarse: Feature[];
  private readonly coarseSearch: BeamSearch;

  constructor(private readonly features: readonly Feature[]) {
    this.beamSearch = new BeamSearch(features);
    this.ngrams = features.filter(({ scorer }) => scorer instanceof NGramScorer);
    this.coarse = features.flatMap(({ scorer, ...feature }) =>
      scorer instanceof NGramScorer ? { ...feature, scorer: scorer.shortened(COARSE_CONTEXT) } : [],
    );
    this.coarseSearch = new BeamSearch(this.coarse);
  }

  beam(bag: Bag, { beam, nbest, shouldStop }: SearchSettings): Order[] {
    const trail = this.beamSearch.search(bag, { beam, alternatives: nbest > 1, shouldStop });
    if (nbest === 1) return this.rank([trail.bestOrder()], false);
    return this.bestOf(bag, trail.toLattice(), nbest);
  }

  /** A trigram search leaves a lattice, the whole n-grams refine it, and the rest rerank it. */
  'coarse-to-fine'(bag: Bag, settings: SearchSettings): Order[] {
    const { ngrams, coarse } = this;
    const { beam, nbest, shouldStop } = settings;
    if (ngrams.length === 0) return this.beam(bag, settings);
    for (const { scorer } of coarse) scorer.begin(bag);
    const rough = this.coarseSearch
      .search(bag, { beam, alternatives: true, shouldStop })
      .toLattice();
    const weight = ngrams.reduce((sum, feature) => sum + feature.weight, 0);
    const pass = {
      model: wholeModel(ngrams),
      beam: FINE_BEAM * weight,
    };
    const fine = coarseToFine(rough, [pass], shouldStop);
    const count = ngrams.length < this.features.length ? Math.max(nbest, beam) : nbest;
    return this.bestOf(bag, fine.edgeCount > 0 ? fine : rough, count).slice(0, nbest);
  }

  /** The beam's orders set a floor, and stand if A* runs out of budget. */
  astar(bag: Bag, settings: SearchSettings): Order[] {
    const { nbest: count, shouldStop } = settings;
    const known = this.beam(bag, settings);
    if (bag.starts.length > MAX_EXACT_ITEMS) return known;
    const space = new OrderSpace(bag, this.features);
    const { derivations, optimal } = aStar(space, {
      count,
      floor: known.length < count ? -Infinity : known[count - 1].score - 1e-6,
      wordsOf: (item) => space.phrases[item].map((entry) => bag.sameWordAs(entry)),
      budget: this.ngrams.length < this.features.length ? LEAST_BUDGET : NGRAM_BUDGET,
      shouldStop,
    });
    if (!optimal || derivations.length < known.length) return known;
    const orders = derivations.map(({ labels }) => labels.flatMap((item) => space.phrases[item]));
    return this.rank(orders, true);
  }

  rank(orders: readonly number[][], optimal: boolean): Order[] {
    const scores = this.features.map(({ scorer }) => scoreOrders(scorer, orders));
    const ranked = orders.map((entries, order) => {
      const features = scores.map((column) => column[order]);
      const score = features.reduce((sum, value, at) => sum + this.features[at].weight * value, 0);
      return { entries, score, features, optimal };
    });
    return ranked.sort((a, b) => b.score - a.score);
  }

  private bestOf(bag: Bag, lattice: Hypergraph, count: number): Order[] {
    const paths = kBest(lattice, count, {
      wordsOf: (entry) => [bag.sameWordAs(entry)],
    });
    return this.rank(
      paths.map(({ labels }) => labels),
      false,
    );
  }
}
