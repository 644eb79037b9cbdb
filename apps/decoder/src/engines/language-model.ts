import { LanguageModel, Predictor, scoreWords } from '@noisy-channel/lm';
import { fromLanguageModel } from '@noisy-channel/order';
import type { ModelPart } from '@noisy-channel/schema';
import type { Engine } from '../methods.js';
import { orderingEngine } from './ordering.js';

export function createEngine(root: ModelPart): Engine {
  const model = LanguageModel.fromPart(root);
  let predictor: Predictor | undefined;
  let ordering: Required<Pick<Engine, 'Order'>> | undefined;
  return {
    Score({ text }) {
      const words = scoreWords(model, text).map(({ word, logProbability, matchedLength, oov }) => ({
        word,
        score: logProbability,
        length: matchedLength,
        unknown: oov,
      }));
      return { score: words.reduce((sum, { score }) => sum + score, 0), words };
    },
    Predict({ text, count }) {
      const best = (predictor ??= new Predictor(model)).predict(text, count || undefined);
      return {
        predictions: best.map(({ word, logProbability }) => ({ word, score: logProbability })),
      };
    },
    Order: (request, shouldStop) =>
      (ordering ??= orderingEngine(fromLanguageModel(model))).Order(request, shouldStop),
  };
}
