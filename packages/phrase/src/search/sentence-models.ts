import { combine, OptimisticContext, ScoreBounds } from '@noisy-channel/decode';
import type { ContextModel, Steps } from '@noisy-channel/decode';
import type { IsolatedPhrases } from './isolated-phrases.js';
import type { OptionTable } from './option-table.js';

/** The system's language models, weighted and summed, as models of a sentence's options. */
export class SentenceModels {
  private readonly weights: number[];
  private bounds: ScoreBounds[] | undefined;

  constructor(private readonly options: OptionTable) {
    const { languageModels, weights } = options.system;
    this.weights = languageModels.map(({ offset }) => weights[offset]);
  }

  /** Starts at `<s>`, or with `anyHistory` in the middle of a sentence. */
  exact(anyHistory: boolean = false): ContextModel {
    const { options, weights } = this;
    return combine(
      options.pool.phrases.map((phrases, index) => {
        const start = anyHistory ? phrases.model.emptyState : phrases.model.beginState;
        return new OptionContext(options, phrases, Math.LN10 * weights[index], start);
      }),
    );
  }

  /** Starts after any history. Its first use reads through the models, unless it is stopped. */
  optimistic(shouldStop: () => boolean): ContextModel | undefined {
    const { weights } = this;
    const { pool, records } = this.options;
    this.bounds ??= pool.phrases.map(
      ({ model }, index) => new ScoreBounds(model, weights[index] < 0 ? -1 : 1),
    );
    if (!this.bounds.every((bounds) => bounds.prepare(shouldStop))) return undefined;
    return combine(
      this.bounds.map((bounds, index) => {
        const words = Array.from(records.toArray(), (record) =>
          pool.phrases[index].wordsOf(record),
        );
        const wordsOf = (option: number): number[] => words[option];
        return new OptimisticContext(bounds, { weight: weights[index], wordsOf, anyHistory: true });
      }),
    );
  }
}

class OptionContext implements ContextModel {
  next: number = 0;

  constructor(
    private readonly options: OptionTable,
    private readonly phrases: IsolatedPhrases,
    private readonly scale: number,
    readonly start: number,
  ) {}

  step(state: number, option: number): number {
    const score = this.phrases.score(state, this.options.records.values[option]);
    this.next = this.phrases.nextState;
    return this.scale * score;
  }

  stepAll(steps: Steps): void {
    this.phrases.stepAll(steps, this.options.records.values, this.scale);
  }

  finish(state: number): number {
    const { model } = this.phrases;
    return this.scale * model.score(state, model.endOfSentence);
  }
}
