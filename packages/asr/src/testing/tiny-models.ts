import type { Random } from '@noisy-channel/core';
import { newMatrix, type Matrix } from '../math/matrix.js';
import { ContextTree } from '../model/context-tree.js';
import type { Mixtures } from '../model/gaussian-kernel.js';
import { Gaussians } from '../model/gaussians.js';
import {
  FIRST_IN_WORD,
  LAST_IN_WORD,
  LEFT,
  PLACE,
  RIGHT,
  SILENCE,
  SPECIAL_PHONES,
  triphone,
} from '../model/phones.js';

export const PHONES = [...SPECIAL_PHONES, 'a', 'b', 'c'];
const DIMENSIONS = 5;

export function randomFeatures(
  frames: number,
  random: Random,
  dimensions: number = DIMENSIONS,
): Matrix {
  const features = newMatrix(frames, dimensions);
  return { ...features, values: features.values.map(() => 4 * random.next() - 2) };
}

export function randomMixtures(
  states: number,
  random: Random,
  dimensions: number = DIMENSIONS,
): Mixtures {
  const offsets = [0];
  for (let state = 0; state < states; state++) offsets.push(offsets[state] + 1 + random.below(3));
  const draw = (length: number, least: number, range: number) =>
    new Float32Array(length).map(() => least + range * random.next());
  const count = offsets[states];
  return {
    dimensions,
    offsets: Int32Array.from(offsets),
    weights: draw(count, 0.1, 0.5),
    means: draw(count * dimensions, -2, 4),
    variances: draw(count * dimensions, 0.5, 2),
  };
}

/** Each state asks two random questions, or none. */
function randomTree(random: Random): ContextTree {
  const roots = 3 * PHONES.length;
  const nodes = Array.from({ length: roots }, (_, root) => ({
    subject: 0,
    target: 0,
    depth: root < 6 ? 2 : 0,
  }));
  let states = 0;
  for (const node of nodes) {
    if (node.depth === 2 || random.next() < 0.3) {
      node.target = states++;
      continue;
    }
    Object.assign(node, { subject: [LEFT, RIGHT, PLACE][random.below(3)], target: nodes.length });
    nodes.push(...[0, 1].map(() => ({ subject: 0, target: 0, depth: node.depth + 1 })));
  }
  return new ContextTree(states, PHONES.length, {
    subjects: Uint8Array.from(nodes, ({ subject }) => subject),
    questions: Int32Array.from(nodes, (_, node) => node),
    targets: Int32Array.from(nodes, ({ target }) => target),
    answers: new Uint8Array(nodes.length * PHONES.length).map(() => random.below(2)),
  });
}

export function randomModel(random: Random) {
  const tree = randomTree(random);
  const loops = new Float32Array(tree.states).map(() => 0.2 + 0.6 * random.next());
  return {
    tree,
    loops,
    transitionWeight: 1,
    emissions: new Gaussians(randomMixtures(tree.states, random)),
  };
}

export type TinyModel = ReturnType<typeof randomModel>;

/** Each Gaussian's weighted density, straight from the definition. */
export function densities(
  mixtures: Mixtures,
  state: number,
  features: Matrix,
  frame: number,
): number[] {
  const { dimensions, offsets, weights, means, variances } = mixtures;
  return Array.from({ length: offsets[state + 1] - offsets[state] }, (_, index) => {
    const gaussian = offsets[state] + index;
    let density = weights[gaussian];
    for (let at = 0; at < dimensions; at++) {
      const distance = features.values[frame * dimensions + at] - means[gaussian * dimensions + at];
      const variance = variances[gaussian * dimensions + at];
      density *= Math.exp(-(distance ** 2) / (2 * variance)) / Math.sqrt(2 * Math.PI * variance);
    }
    return density;
  });
}

export const sum = (values: readonly number[]) => values.reduce((total, value) => total + value, 0);

/** The tied states of every way to say words of these pronunciations, with and without silences. */
export function stateChains(
  { tree }: TinyModel,
  words: readonly (readonly number[][])[],
): number[][] {
  const silence = [{ phone: SILENCE, place: 0 }];
  let ways = [[], silence];
  for (const pronunciations of words) {
    ways = ways.flatMap((before) =>
      pronunciations.flatMap((phones) => {
        const placeOf = (at: number) =>
          (at === 0 ? FIRST_IN_WORD : 0) + (at === phones.length - 1 ? LAST_IN_WORD : 0);
        const said = [...before, ...phones.map((phone, at) => ({ phone, place: placeOf(at) }))];
        return [said, [...said, ...silence]];
      }),
    );
  }
  return ways.map((way) =>
    way.flatMap(({ phone, place }, at) => {
      const context = triphone(
        way[at - 1]?.phone ?? SILENCE,
        phone,
        way[at + 1]?.phone ?? SILENCE,
        place,
      );
      return [0, 1, 2].map((position) => tree.stateOf(context, position));
    }),
  );
}

export interface Path {
  states: number[];
  /** Whether the state is left after each frame. */
  leaves: boolean[];
  score: number;
}

/** Every way to share the frames among a chain of states. */
export function everyPath(model: TinyModel, chain: readonly number[], features: Matrix): Path[] {
  const extend = (at: number, { states, leaves, score }: Path): Path[] => {
    const frame = states.length;
    if (at === chain.length) return frame === features.rows ? [{ states, leaves, score }] : [];
    if (chain.length - at > features.rows - frame) return [];
    const state = chain[at];
    const emission = Math.log(sum(densities(model.emissions.mixtures, state, features, frame)));
    return [false, true].flatMap((leave) =>
      extend(at + Number(leave), {
        states: [...states, state],
        leaves: [...leaves, leave],
        score: score + emission + Math.log(leave ? 1 - model.loops[state] : model.loops[state]),
      }),
    );
  };
  return extend(0, { states: [], leaves: [], score: 0 });
}

export const seeds = (count: number) => Array.from({ length: count }, (_, seed) => seed);

export async function collect<T>(items: AsyncIterable<T>): Promise<T[]> {
  const all: T[] = [];
  for await (const item of items) all.push(item);
  return all;
}
