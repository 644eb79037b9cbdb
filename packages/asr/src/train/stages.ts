import { NoisyError } from '@noisy-channel/core';
import type { FeaturePipeline } from '../features/pipeline.js';
import { acousticsFromPart, acousticsToPart, type AcousticModel } from '../model/acoustic-model.js';
import { Codebooks } from '../model/codebooks.js';
import { ContextTree } from '../model/context-tree.js';
import type { Emissions } from '../model/emissions.js';
import { Gaussians } from '../model/gaussians.js';
import { trainCodebooks } from './codebook-job.js';
import { learnProjection } from './projection.js';
import { reestimateJob, type Round } from './reestimate-job.js';
import { UNALIGNED } from './shard.js';
import type { TrainingSet } from './training-set.js';
import { contextJob } from './tree/context-job.js';
import { growTree } from './tree/grow-tree.js';

export const METHODS = ['viterbi', 'baum-welch'] as const;
export type Method = (typeof METHODS)[number];

/** Neighbouring frames repeat each other's evidence, which would drown out the states' durations. */
const TRANSITION_WEIGHT = 2;

/** The usual size of a model follows from the amount of speech. */
const STATES_PER_ROOT_FRAME = 0.8;
const FRAMES_PER_MONOPHONE_GAUSSIAN = 120;
const FRAMES_PER_TRIPHONE_GAUSSIAN = 90;
const MOST_GAUSSIANS_PER_TRIPHONE_STATE = 16;

/** What every stage works with. */
export interface Setting {
  set: TrainingSet;
  phones: readonly string[];
  /** With derivatives, and no projection. */
  pipeline: FeaturePipeline;
  method: Method;
}

interface Schedule {
  first: 'even' | 'kept' | 'viterbi';
  rounds: number;
  /** Viterbi training aligns again every so many rounds. */
  alignEvery: number;
  /** The model grows to this many Gaussians during the first three quarters of the rounds. */
  components: number;
  /** The first half of the rounds take only the shortest utterances, up to this many frames in all. */
  earlyFrames?: number;
  /** How many of the last rounds the copies at other speeds take part in. */
  withCopies: number;
}

/** The greatest length such that the utterances no longer than it have about `frames` in all. */
function lengthCovering(lengths: readonly number[], frames: number): number {
  let sum = 0;
  return lengths.toSorted((a, b) => a - b).find((length) => (sum += length) >= frames) ?? Infinity;
}

function planRounds({ set, method }: Setting, states: number, schedule: Schedule): Round[] {
  const { first, rounds, alignEvery, components, earlyFrames = Infinity } = schedule;
  const growing = Math.floor(0.75 * rounds);
  const early = lengthCovering(set.lengths, earlyFrames);
  return Array.from({ length: rounds }, (_, round): Round => {
    const toGo = rounds - 1 - round;
    // The next stage starts from the last round's alignment.
    const soft = method === 'baum-welch' && toGo > 0;
    const aligns = toGo % alignEvery === 0 ? 'viterbi' : 'kept';
    const progress = Math.min(1, (round + 1) / growing);
    return {
      assignment: round === 0 ? first : soft ? 'forward-backward' : aligns,
      hard: method === 'viterbi' && round < growing - 1 && components > 0,
      components: round < growing ? Math.round(states * (components / states) ** progress) : 0,
      withCopies: toGo < schedule.withCopies,
      maxFrames: round < rounds / 2 ? early : Infinity,
    };
  });
}

/** Leaves the set aligned. */
async function reestimate(
  setting: Setting,
  stage: string,
  model: AcousticModel,
  schedule: Schedule,
): Promise<AcousticModel> {
  const { parameters, outputs } = await setting.set.run(reestimateJob, {
    stage,
    model: acousticsToPart(model),
    rounds: planRounds(setting, model.tree.states, schedule),
    round: 0,
  });
  setting.set.keep('alignment', outputs);
  for (const [first] of setting.set.eachAlignment())
    if (first !== UNALIGNED) return acousticsFromPart(parameters.model);
  throw new NoisyError(
    'bad-input',
    'no recording is long enough for its transcript. Check that they belong together.',
  );
}

/** Trains emissions that know nothing yet. */
function train(
  setting: Setting,
  stage: string,
  tree: ContextTree,
  emissions: Emissions,
  schedule: Schedule,
): Promise<AcousticModel> {
  const { phones, pipeline } = setting;
  const loops = new Float32Array(tree.states);
  const model = { phones, pipeline, tree, emissions, loops, transitionWeight: TRANSITION_WEIGHT };
  return reestimate(setting, stage, model, schedule);
}

/** Goes on from a trained model, at its present size. */
export function retrain(
  setting: Setting,
  stage: string,
  model: AcousticModel,
  first: Schedule['first'],
  rounds: number,
): Promise<AcousticModel> {
  const schedule = { first, rounds, alignEvery: rounds, components: 0, withCopies: rounds };
  return reestimate(setting, stage, model, schedule);
}

async function tieStates({ set, phones, pipeline }: Setting, size: number): Promise<ContextTree> {
  const { totals } = await set.run(contextJob, { dimensions: pipeline.dimensions });
  return growTree(totals[0].load(), phones.length, {
    states: size * STATES_PER_ROOT_FRAME * Math.sqrt(set.frames),
    leastFrames: 100,
    leastGain: 300,
  });
}

/** A categorical state has many more parameters than a Gaussian has. */
const QUANTIZED_SIZE = 0.6;

/** Without mixtures, a state cannot cover a phone's contexts, so these states are tied triphones too. */
export async function trainQuantized(setting: Setting): Promise<AcousticModel> {
  const codebooks = await trainCodebooks(setting.set, setting.pipeline.frontEnd.cepstra);
  const fit = (stage: string, tree: ContextTree, schedule: Schedule): Promise<AcousticModel> =>
    train(setting, stage, tree, Codebooks.flat(tree.states, codebooks), schedule);
  const monophones = ContextTree.forMonophones(setting.phones.length);
  await fit('quantised monophones', monophones, {
    first: 'even',
    rounds: 10,
    withCopies: 1,
    alignEvery: 1,
    components: 0,
    earlyFrames: 100_000,
  });
  return fit('quantised triphones', await tieStates(setting, QUANTIZED_SIZE), {
    first: 'kept',
    rounds: 4,
    withCopies: 4,
    alignEvery: 2,
    components: 0,
  });
}

/** What monophones are for: recognition, or only aligning the speech, or only the original of it. */
const MONOPHONE_PLANS = {
  recognition: { rounds: 28, withCopies: 8, gaussiansPerState: 32 },
  alignment: { rounds: 18, withCopies: 1, gaussiansPerState: 6 },
  trial: { rounds: 18, withCopies: 0, gaussiansPerState: 6 },
};

export function trainMonophones(
  setting: Setting,
  purpose: keyof typeof MONOPHONE_PLANS,
): Promise<AcousticModel> {
  const { gaussiansPerState, ...plan } = MONOPHONE_PLANS[purpose];
  const tree = ContextTree.forMonophones(setting.phones.length);
  const components = Math.min(
    setting.set.frames / FRAMES_PER_MONOPHONE_GAUSSIAN,
    gaussiansPerState * tree.states,
  );
  return train(
    setting,
    'monophones',
    tree,
    Gaussians.flat(tree.states, setting.pipeline.dimensions),
    {
      first: 'even',
      ...plan,
      alignEvery: 1,
      components,
      earlyFrames: 100_000,
    },
  );
}

const TRIPHONE_PLANS = {
  quick: { rounds: 7, alignEvery: 7 },
  thorough: { rounds: 10, alignEvery: 5 },
};

export type Effort = keyof typeof TRIPHONE_PLANS;

/** @param size Multiplies the usual numbers of states and Gaussians. */
export async function trainTriphones(
  setting: Setting,
  size: number,
  effort: Effort,
): Promise<AcousticModel> {
  const tree = await tieStates(setting, size);
  const components = Math.min(
    (size * setting.set.frames) / FRAMES_PER_TRIPHONE_GAUSSIAN,
    MOST_GAUSSIANS_PER_TRIPHONE_STATE * tree.states,
  );
  return train(
    setting,
    'triphones',
    tree,
    Gaussians.flat(tree.states, setting.pipeline.dimensions),
    {
      ...TRIPHONE_PLANS[effort],
      first: 'kept',
      withCopies: Infinity,
      components,
    },
  );
}

/** Triphones on features projected by LDA and MLLT to tell the states of `classes` apart. The set keeps those features. */
export async function trainProjected(
  setting: Setting,
  classes: ContextTree,
  size: number,
  effort: Effort,
): Promise<AcousticModel> {
  const pipeline = await learnProjection(setting.set, setting.pipeline, classes);
  await setting.set.computeFeatures(pipeline);
  return trainTriphones({ ...setting, pipeline }, size, effort);
}
