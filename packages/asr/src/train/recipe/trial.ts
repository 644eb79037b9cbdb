import type { Runner } from '@noisy-channel/core';
import type { AcousticModel } from '../../model/acoustic-model.js';
import { trainAdapted, trainDiscriminative } from '../refinements.js';
import { trainProjected, trainTriphones, type Setting } from '../stages.js';
import { Judge, type Guess } from './judge.js';
import { modelTranscripts, USUAL_WEIGHTS, type Language, type Weights } from './language.js';
import { confirmWeights, proposeWeights } from './weights.js';

/** The stages that follow triphones, in order. Each is kept only if it does no harm. */
export const REFINEMENTS = ['lda', 'sat', 'mmi'] as const;
type Refinement = (typeof REFINEMENTS)[number];

export interface TrialOptions {
  refinements: readonly Refinement[];
  /** With a weak language model. */
  language: Language;
  boost: number;
  runner: Runner;
  onStatus?: (message: string) => void;
}

/** What the held-out speakers decided. */
export interface Choices {
  weights: Weights;
  size: number;
  refinements: Refinement[];
  durationWeight: number;
}

const SIZE_STEP = 1.6;
const MOST_SIZE_STEPS = 2;
const DURATION_WEIGHT = 2;
const NBEST = 30;

export function withDurations(model: AcousticModel, weight: number): AcousticModel {
  return { ...model, durations: model.durations && { ...model.durations, weight } };
}

/** A run of the recipe on some of the speakers, in which the held-out ones judge each step. */
export class Trial {
  private readonly setting: Setting;
  private readonly judge: Judge;

  /** @param whole With its set aligned, and left as it is. */
  constructor(
    whole: Setting,
    private readonly options: TrialOptions,
  ) {
    this.setting = { ...whole, set: whole.set.subset('trial') };
    this.judge = new Judge(whole.set.subset('held-out'), options.language);
  }

  /** @returns Also the model that its choices gave. */
  async run(): Promise<[Choices, AcousticModel]> {
    const { setting, judge } = this;
    try {
      const [size, triphones] = await this.chooseSize();
      const refinements: Refinement[] = [];
      let model = triphones;
      for (const refinement of this.options.refinements) {
        const refined = await this.refine(refinement, model, size);
        if (await this.report(refinement, refined, !(await judge.prefers(model, refined)))) {
          refinements.push(refinement);
          model = refined;
        } else {
          await setting.set.computeFeatures(model.pipeline);
        }
      }
      const timed = withDurations(model, DURATION_WEIGHT);
      if (await this.report('durations', timed, await judge.prefers(timed, model, 0)))
        model = timed;
      const durationWeight = model.durations?.weight ?? 0;
      return [
        { size, refinements, durationWeight, weights: await this.chooseWeights(model) },
        model,
      ];
    } finally {
      setting.set.release();
    }
  }

  /** Steps down from the usual size while that clearly helps, or else up. */
  private async chooseSize(): Promise<[number, AcousticModel]> {
    let size = 1;
    let best = await trainTriphones(this.setting, size, 'quick');
    await this.report('triphones', best, true);
    for (const step of [1 / SIZE_STEP, SIZE_STEP]) {
      for (let steps = 0; steps < MOST_SIZE_STEPS; steps++) {
        const rival = await trainTriphones(this.setting, size * step, 'quick');
        const name = step < 1 ? 'a smaller model' : 'a larger model';
        if (!(await this.report(name, rival, await this.judge.prefers(rival, best)))) break;
        [size, best] = [size * step, rival];
      }
      if (size !== 1) break;
    }
    return [size, best];
  }

  private async refine(
    refinement: Refinement,
    model: AcousticModel,
    size: number,
  ): Promise<AcousticModel> {
    const { setting, options } = this;
    if (refinement === 'lda') return trainProjected(setting, model.tree, size, 'quick');
    if (refinement === 'sat') return trainAdapted(setting, model);
    return (await trainDiscriminative(setting.set, model, options.language, options.boost))[0];
  }

  /** Users bring their own language models, so the weights must suit a weak one and a strong one. */
  private async chooseWeights(model: AcousticModel): Promise<Weights> {
    const { language, runner } = this.options;
    const languageModel = await modelTranscripts(this.setting.set, 3, runner);
    const languages = [language, { ...language, languageModel }];
    const guesses = async (nbest: number, weights: Weights): Promise<Guess[][]> => {
      const lists: Guess[][] = [];
      for (const own of languages)
        lists.push(...(await this.judge.guesses(model, nbest, { ...own, ...weights })));
      return lists;
    };
    const errorsIn = (lists: Guess[][]): number =>
      lists.reduce((sum, [best]) => sum + best.errors, 0);
    const usual = await guesses(NBEST, USUAL_WEIGHTS);
    return confirmWeights(
      proposeWeights(usual),
      async (weights) => errorsIn(await guesses(1, weights)) <= errorsIn(usual),
    );
  }

  private async report(step: string, model: AcousticModel, isKept: boolean): Promise<boolean> {
    const wer = (await this.judge.wer(model)).toFixed(1);
    this.options.onStatus?.(`held-out WER ${wer} with ${step}: ${isKept ? 'kept' : 'not kept'}`);
    return isKept;
  }
}
