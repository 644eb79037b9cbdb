import {
  combine,
  NGramContext,
  OptimisticContext,
  ScoreBounds,
  type ContextModel,
  type NGramContextOptions,
} from '@noisy-channel/decode';
import type { OptionTable } from './option-table.js';

/** The system's language models, weighted and summed, as models of a sentence's options. */
export class SentenceModels {
  private readonly settings: NGramContextOptions[];
  private bounds: ScoreBounds[] | undefined;

  constructor(private readonly options: OptionTable) {
    const { languageModels, weights } = options.system;
    this.settings = languageModels.map(({ offset }, index) => ({
      weight: weights[offset],
      wordsOf: (option) => options.wordsFor(index, option),
    }));
  }

  /** Starts at `<s>`, or with `anyHistory` in the middle of a sentence. */
  exact(anyHistory: boolean = false): ContextModel {
    return combine(
      this.options.system.languageModels.map(
        ({ model }, index) => new NGramContext(model, { ...this.settings[index], anyHistory }),
      ),
    );
  }

  /** Starts after any history. Its first use reads through the models, unless it is stopped. */
  optimistic(shouldStop: () => boolean): ContextModel | undefined {
    const { languageModels, weights } = this.options.system;
    this.bounds ??= languageModels.map(
      ({ model, offset }) => new ScoreBounds(model, weights[offset] < 0 ? -1 : 1),
    );
    if (!this.bounds.every((bounds) => bounds.prepare(shouldStop))) return undefined;
    return combine(
      this.bounds.map(
        (bounds, index) =>
          new OptimisticContext(bounds, { ...this.settings[index], anyHistory: true }),
      ),
    );
  }
}
