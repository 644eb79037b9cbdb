import {
  Orderer,
  orderModelFromPart,
  parseBag,
  toPhrase,
  type OrderModel,
} from '@noisy-channel/order';
import type { ModelPart } from '@noisy-channel/schema';
import type { Engine } from '../methods.js';
import { searchOptions, toFeatures } from './search.js';

export function createEngine(root: ModelPart): Engine {
  return orderingEngine(orderModelFromPart(root));
}

export function orderingEngine(model: OrderModel): Required<Pick<Engine, 'Order'>> {
  const orderer = new Orderer(model);
  return {
    Order(request, shouldStop) {
      const { text, phrases, tagged } = request;
      const fixed = phrases.map((phrase) => parseBag(phrase, { tagged }).flatMap(toPhrase));
      const options = { ...searchOptions(request), shouldStop };
      const orderings = orderer.order([...parseBag(text, request), ...fixed], options);
      return {
        orderings: orderings.map(({ words, score, features, optimal, supertags = [] }) => ({
          text: words.join(' '),
          score,
          features: toFeatures(features),
          optimal,
          supertags,
        })),
      };
    },
  };
}
