import { DiscriminativeInfo, SupertagInfo } from '@noisy-channel/schema/order/v1/order';
import { ContestScorer } from './discriminative/contest-scorer.js';
import { PrefixTree } from './discriminative/prefix-tree.js';
import { NGramScorer } from './ngram/ngram-scorer.js';
import type { Component } from './order-model.js';
import type { Feature } from './scorer.js';
import { SupertagScorer } from './syntax/supertag-scorer.js';

/** A component's features, in the order of its weights, with scorers for one thread. */
export function featuresOf({ name, weights, part }: Component): Feature[] {
  if (part.type === DiscriminativeInfo.$type) {
    const tree = new PrefixTree(part);
    return [
      {
        name: `${name}-sentence`,
        weight: weights[0],
        scorer: new ContestScorer(tree, 'sentence'),
      },
      { name: `${name}-rest`, weight: weights[1], scorer: new ContestScorer(tree, 'rest') },
    ];
  }
  const scorer =
    part.type === SupertagInfo.$type ? new SupertagScorer(part) : new NGramScorer(part);
  return [{ name, weight: weights[0], scorer }];
}
