import { Glossary, TextTranslator, TranslationSystem } from '@noisy-channel/phrase';
import type { ModelPart } from '@noisy-channel/schema';
import type { Engine } from '../methods.js';
import { searchOptions, toFeatures } from './search.js';

export function createEngine(root: ModelPart): Engine {
  const translator = new TextTranslator(TranslationSystem.fromPart(root));
  return {
    Translate(request, shouldStop) {
      const { sourceWords, translations } = translator.translate(request.text, {
        ...searchOptions(request),
        glossary: request.glossary.length > 0 ? new Glossary(request.glossary) : undefined,
        shouldStop,
      });
      return {
        sourceWords,
        translations: translations.map((translation) => ({
          text: translation.text,
          score: translation.score,
          features: toFeatures(translation.features),
          alignment: translation.alignment.map(([source, target]) => ({
            source,
            target,
            confidence: 0,
          })),
          optimal: translation.optimal,
          upperBound: translation.upperBound,
          words: translation.words,
          phrases: translation.phrases.map(
            ({ sourceStart, sourceEnd, targetStart, targetEnd }) => ({
              sourceStart,
              sourceEnd,
              targetStart,
              targetEnd,
            }),
          ),
        })),
      };
    },
  };
}
