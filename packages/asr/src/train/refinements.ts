import { acousticsFromPart, acousticsToPart, type AcousticModel } from '../model/acoustic-model.js';
import { Gaussians } from '../model/gaussians.js';
import { prepareRecognizer } from '../recognize/decoder.js';
import { latticeJob } from './mmi/lattice-job.js';
import { mmiJob } from './mmi/mmi-job.js';
import type { Language } from './recipe/language.js';
import { speakersJob } from './speakers-job.js';
import { retrain, type Setting } from './stages.js';
import type { TrainingSet } from './training-set.js';

/** The first round only fits the target to the speakers as they are. */
const SPEAKER_ROUNDS = 3;
const ADAPTED_ROUNDS = 4;
const MMI_ROUNDS = 3;
/** Half of what recognition uses, so that more rivals count. */
const MMI_ACOUSTIC_SCALE = 1 / 24;

/** Speaker-adaptive training. It leaves the set with adapted features. */
export async function trainAdapted(setting: Setting, model: AcousticModel): Promise<AcousticModel> {
  const { tree, pipeline } = model;
  const { parameters, outputs } = await setting.set.run(speakersJob, {
    tree: tree.toPart(),
    target: Gaussians.flat(tree.states, pipeline.dimensions).toPart(),
    round: 0,
    rounds: SPEAKER_ROUNDS,
  });
  setting.set.keep('features', outputs);
  const trained = await retrain(setting, 'adapted triphones', model, 'kept', ADAPTED_ROUNDS);
  const adapted = { target: Gaussians.fromPart(parameters.target), emissions: trained.emissions };
  return { ...trained, emissions: model.emissions, adapted };
}

/**
 * Boosted MMI, on the adapted emissions where there are any.
 * @returns Also the objective for each frame, before each round.
 */
export async function trainDiscriminative(
  set: TrainingSet,
  model: AcousticModel,
  language: Language,
  boost: number,
): Promise<[AcousticModel, number[]]> {
  const { adapted, ...plain } = model;
  const acoustics = { ...plain, emissions: (adapted ?? model).emissions };
  const recognizer = prepareRecognizer({ ...language, acoustics });
  set.keep('lattice', (await set.run(latticeJob, { recognizer })).outputs);
  const { parameters } = await set.run(mmiJob, {
    model: acousticsToPart(acoustics),
    scale: MMI_ACOUSTIC_SCALE,
    boost,
    rounds: MMI_ROUNDS,
    objectives: [],
  });
  set.keep('lattice', []);
  const emissions = acousticsFromPart(parameters.model).emissions;
  const trained = adapted
    ? { ...model, adapted: { ...adapted, emissions } }
    : { ...model, emissions };
  return [trained, parameters.objectives];
}
