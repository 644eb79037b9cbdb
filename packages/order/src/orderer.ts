import { NoisyError } from '@noisy-channel/core';
import { Bag, toPhrase, type BagItem } from './bag.js';
import { featuresOf } from './features.js';
import { Lexicon } from './lexicon.js';
import type { OrderModel } from './order-model.js';
import type { Feature } from './scorer.js';
import { searchSettings, type OrderOptions } from './search/options.js';
import { Searches, type Order } from './search/searches.js';
import { SupertagScorer } from './syntax/supertag-scorer.js';

export interface Ordering {
  /** The bag's words, as they were given. */
  words: string[];
  /** The weighted sum of the features. */
  score: number;
  /** Natural logs, before their weights. */
  features: Record<string, number>;
  /** Whether the search proved that no order which it left out scores higher. */
  optimal: boolean;
  /** What the search chose for each word, if the model has supertags. */
  supertags?: string[];
}

/** A search keeps a few numbers for each word of each hypothesis. This many take a gigabyte. */
const MAX_CELLS = 10 ** 8;
/** The rest of a hypothesis takes as much as this many words. */
const HYPOTHESIS_CELLS = 250;

/** Puts bags of words in order. It shares the model's arrays, so make one for each thread. */
export class Orderer {
  private readonly features: Feature[];
  private readonly lexicon: Lexicon | undefined;
  private readonly searches: Searches;

  constructor(private readonly model: OrderModel) {
    this.lexicon = model.lexicon && Lexicon.fromPart(model.lexicon);
    this.features = model.components.flatMap(featuresOf);
    this.searches = new Searches(this.features);
  }

  /** The best orders, best first. They depend on the bag's items, and never on their order. */
  order(items: readonly BagItem[], options: OrderOptions = {}): Ordering[] {
    const settings = searchSettings(options);
    const bag = this.begin(items);
    const widest = Math.floor(MAX_CELLS / (bag.size * (bag.size + HYPOTHESIS_CELLS)));
    if (settings.beam > widest) {
      throw new NoisyError(
        'limit',
        `a bag of ${bag.size} words allows a beam of ${widest} at most.`,
      );
    }
    const orders =
      bag.size === 0
        ? this.searches.rank([[]], true)
        : this.searches[settings.search](bag, settings);
    return orders.map((order) => this.describe(bag, order));
  }

  /** Scores words in the order given. */
  score(items: readonly BagItem[]): Ordering {
    const bag = this.begin(items);
    const entries = items.flatMap(toPhrase).map((word) => bag.entryOf(word));
    return this.describe(bag, this.searches.rank([entries], false)[0]);
  }

  private begin(items: readonly BagItem[]): Bag {
    const bag = new Bag(items, this.lexicon, this.model.lowercase);
    for (const { scorer } of this.features) scorer.begin(bag);
    return bag;
  }

  private describe(bag: Bag, { entries, score, features, optimal }: Order): Ordering {
    const ordering: Ordering = {
      words: entries.map((entry) => bag.entries[entry].word),
      score,
      features: Object.fromEntries(this.features.map(({ name }, at) => [name, features[at]])),
      optimal,
    };
    for (const { scorer } of this.features) {
      if (scorer instanceof SupertagScorer) ordering.supertags = scorer.supertagsOf(entries);
    }
    return ordering;
  }
}
