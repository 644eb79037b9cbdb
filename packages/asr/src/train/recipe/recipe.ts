import type { Runner } from '@noisy-channel/core';
import type { Pronouncer } from '../../lexicon/pronouncer.js';
import type { AcousticModel } from '../../model/acoustic-model.js';
import { trainAdapted, trainDiscriminative } from '../refinements.js';
import {
  retrain,
  trainMonophones,
  trainProjected,
  trainQuantized,
  trainTriphones,
  type Setting,
} from '../stages.js';
import { USUAL_WEIGHTS, weakLanguage, type Weights } from './language.js';
import { REFINEMENTS, Trial, withDurations, type Choices, type TrialOptions } from './trial.js';

export const STAGES = ['vq', 'mono', 'triphone', 'lda', 'sat', 'mmi'] as const;
export type Stage = (typeof STAGES)[number];

interface RecipeOptions {
  until: Stage;
  boost: number;
  pronouncer: Pronouncer;
  runner: Runner;
  onStatus?: (message: string) => void;
}

/** A model that is fit for use. */
interface Outcome {
  stage: Stage;
  acoustics: AcousticModel;
  weights: Weights;
  /** What else the held-out speakers decided, for the model file's header. */
  chosen?: Record<string, string | number>;
}

const BLUNT_MODEL_WEIGHTS: Weights = { lmWeight: 10, wordPenalty: 0 };
/** Without a trial, the model errs on the small side. */
const UNTRIED_SIZE = 0.7;

/**
 * Trains on all the speech as the trial chose.
 * @param guide The trial's model, which aligns the speech better than monophones do.
 */
async function* followChoices(
  setting: Setting,
  { size, refinements, durationWeight, weights }: Choices,
  guide: AcousticModel,
  { language, boost, onStatus }: TrialOptions,
): AsyncGenerator<Outcome> {
  const outcome = (stage: Stage, model: AcousticModel): Outcome => ({
    stage,
    acoustics: withDurations(model, durationWeight),
    weights,
    chosen: {
      size,
      kept: ['triphone', ...refinements].join(' '),
      ...(stage === 'mmi' && { boost }),
    },
  });
  const projects = refinements.includes('lda');
  if (projects) await setting.set.computeFeatures(guide.pipeline);
  await retrain(setting, 'aligning', guide, 'viterbi', 1);
  let model = projects
    ? await trainProjected(setting, guide.tree, size, 'thorough')
    : await trainTriphones(setting, size, 'thorough');
  yield outcome(projects ? 'lda' : 'triphone', model);
  if (refinements.includes('sat'))
    yield outcome('sat', (model = await trainAdapted(setting, model)));
  if (refinements.includes('mmi')) {
    const [trained, objectives] = await trainDiscriminative(setting.set, model, language, boost);
    onStatus?.(
      `MMI objective by round: ${objectives.map((value) => value.toPrecision(3)).join(' ')}`,
    );
    yield outcome('mmi', trained);
  }
}

/** Gives the model of each stage that is trained for use, while the set holds that stage's alignment. */
export async function* runRecipe(
  setting: Setting,
  { until, pronouncer, ...rest }: RecipeOptions,
): AsyncGenerator<Outcome> {
  const { set, pipeline, phones } = setting;
  await set.computeFeatures(pipeline);
  if (until === 'vq' || until === 'mono') {
    const acoustics = await (until === 'vq'
      ? trainQuantized(setting)
      : trainMonophones(setting, 'recognition'));
    yield { stage: until, acoustics, weights: BLUNT_MODEL_WEIGHTS };
    return;
  }
  if (until === 'triphone' || set.subset('held-out').frames === 0) {
    if (until !== 'triphone')
      rest.onStatus?.('too little speech to hold any out: stopping at triphones');
    await trainMonophones(setting, 'alignment');
    const acoustics = await trainTriphones(setting, UNTRIED_SIZE, 'thorough');
    yield { stage: 'triphone', acoustics, weights: USUAL_WEIGHTS };
    return;
  }
  await trainMonophones(setting, 'trial');
  const options = {
    ...rest,
    refinements: REFINEMENTS.slice(0, REFINEMENTS.indexOf(until) + 1),
    language: await weakLanguage(set, pronouncer, phones, rest.runner),
  };
  const [choices, guide] = await new Trial(setting, options).run();
  yield* followChoices(setting, choices, guide, options);
}
