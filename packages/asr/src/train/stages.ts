import type { FeaturePipeline } from '../features/pipeline.js';
import { acousticsFromPart, acousticsToPart, type AcousticModel } from '../model/acoustic-model.js';
import { Codebooks } from '../model/codebooks.js';
import { ContextTree } from '../model/context-tree.js';
import type { Emissions } from '../model/emissions.js';
import { Gaussians } from '../model/gaussians.js';
import { trainCodebooks } from './codebook-job.js';
import { reestimateJob, type Round } from './reestimate-job.js';
import type { TrainingSet } from './training-set.js';
import { contextJob } from './tree/context-job.js';
import { growTree } from './tree/grow-tree.js';

export const METHODS = ['viterbi', 'baum-welch'] as const;
export type Method = (typeof METHODS)[number];

/** Neighbouring frames repeat each other's evidence, which would drown out the states' durations. */
const TRANSITION_WEIGHT = 4;

/** The size of a model follows from the frames of speech, the copies aside. */
const STATES_PER_ROOT_FRAME = 0.7;
const FRAMES_PER_MONOPHONE_GAUSSIAN = 60;
const FRAMES_PER_TRIPHONE_GAUSSIAN = 80;

/** What every stage works with. */
export interface Setting {
  set: TrainingSet;
  phones: readonly string[];
  pipeline: FeaturePipeline;
  method: Method;
}

interface Schedule {
  first: 'even' | 'kept';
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
      hard: method === 'viterbi' && round < growing - 1,
      components: round < growing ? Math.round(states * (components / states) ** progress) : 0,
      withCopies: toGo < schedule.withCopies,
      maxFrames: round < rounds / 2 ? early : Infinity,
    };
  });
}

/** Trains emissions that know nothing yet, and leaves the set aligned. */
async function train(
  setting: Setting,
  stage: string,
  tree: ContextTree,
  emissions: Emissions,
  schedule: Schedule,
): Promise<AcousticModel> {
  const { set, phones, pipeline } = setting;
  const loops = new Float32Array(tree.states);
  const { parameters, outputs } = await set.run(reestimateJob, {
    stage,
    model: acousticsToPart({
      phones,
      pipeline,
      tree,
      emissions,
      loops,
      transitionWeight: TRANSITION_WEIGHT,
    }),
    rounds: planRounds(setting, tree.states, schedule),
    round: 0,
  });
  set.setAlignments(outputs);
  return acousticsFromPart(parameters.model);
}

async function tieStates({ set, phones, pipeline }: Setting): Promise<ContextTree> {
  const { totals } = await set.run(contextJob, { dimensions: pipeline.dimensions });
  return growTree(totals[0].load(), phones.length, {
    states: STATES_PER_ROOT_FRAME * Math.sqrt(set.frames),
    leastFrames: 100,
    leastGain: 300,
  });
}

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
  return fit('quantised triphones', await tieStates(setting), {
    first: 'kept',
    rounds: 4,
    withCopies: 4,
    alignEvery: 2,
    components: 0,
  });
}

/** @param isLast Whether the model is for use, and not only for aligning the next stage's frames. */
export function trainMonophones(setting: Setting, isLast: boolean): Promise<AcousticModel> {
  const tree = ContextTree.forMonophones(setting.phones.length);
  const components = Math.min(
    setting.set.frames / FRAMES_PER_MONOPHONE_GAUSSIAN,
    (isLast ? 32 : 6) * tree.states,
  );
  return train(
    setting,
    'monophones',
    tree,
    Gaussians.flat(tree.states, setting.pipeline.dimensions),
    {
      first: 'even',
      rounds: isLast ? 28 : 20,
      alignEvery: 1,
      withCopies: isLast ? 8 : 1,
      components,
      earlyFrames: 100_000,
    },
  );
}

export async function trainTriphones(setting: Setting): Promise<AcousticModel> {
  const tree = await tieStates(setting);
  return train(
    setting,
    'triphones',
    tree,
    Gaussians.flat(tree.states, setting.pipeline.dimensions),
    {
      first: 'kept',
      rounds: 16,
      alignEvery: 4,
      withCopies: 16,
      components: Math.min(setting.set.frames / FRAMES_PER_TRIPHONE_GAUSSIAN, 16 * tree.states),
    },
  );
}
