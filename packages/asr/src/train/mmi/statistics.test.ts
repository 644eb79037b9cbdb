import { Random } from '@noisy-channel/core';
import { HypergraphBuilder } from '@noisy-channel/decode';
import { rowRange } from '../../math/matrix.js';
import { Gaussians } from '../../model/gaussians.js';
import { everyPath, randomFeatures, randomModel, seeds, sum } from '../../testing/tiny-models.js';
import { extendedBaumWelch } from './extended-baum-welch.js';
import { TrainingLatticeBuilder, type Arc } from './lattice.js';
import { compareWithRivals } from './statistics.js';

const FRAMES = 9;
const CUTS = [0, 4, 5, FRAMES];

/** Two rival arcs for each stretch between cuts that a phone fits in, and every path through them. */
function randomProblem(seed: number) {
  const random = new Random(seed);
  const model = randomModel(random);
  const features = randomFeatures(FRAMES, random);
  const phone = (start: number, end: number) => ({
    states: [0, 1, 2].map(() => random.below(model.tree.states)),
    start,
    end,
  });
  const graph = new HypergraphBuilder();
  const nodes = CUTS.map((_, at) => (at === 0 ? graph.addStart() : graph.addNode()));
  const arcs: Arc[] = [];
  const pathsTo: Arc[][][] = CUTS.map((_, at) => (at === 0 ? [[]] : []));
  for (const [from, to] of [
    [0, 1],
    [0, 2],
    [1, 3],
    [2, 3],
    [0, 3],
  ].flatMap((ends) => [ends, ends])) {
    const arc = { weight: -random.next(), phones: [phone(CUTS[from], CUTS[to])] };
    graph.addArc(nodes[from], nodes[to], 0, arcs.push(arc) - 1);
    pathsTo[to].push(...pathsTo[from].map((before) => [...before, arc]));
  }
  const rivals = graph.build(nodes[3]);
  const reference = { weight: -random.next(), phones: [phone(0, 4), phone(4, FRAMES)] };
  const builder = new TrainingLatticeBuilder();
  builder.add(0, reference, rivals, (edge) => arcs[rivals.labels[edge]]);
  return { model, features, lattice: builder.finish(), paths: [[reference], ...pathsTo[3]] };
}

test.each(seeds(12))('the objective and its statistics equal enumeration: seed %i', (seed) => {
  const { model, features, lattice, paths } = randomProblem(seed);
  const criterion = { scale: 0.2, boost: 0.1 * (seed % 3) };
  const aligned = paths.map((arcs) => {
    const phones = arcs.flatMap((arc) => arc.phones);
    const best = phones.map(({ states, start, end }) =>
      everyPath(model, Array.from(states), rowRange(features, start, end)).reduce((a, b) =>
        b.score > a.score ? b : a,
      ),
    );
    const score = sum([...arcs.map(({ weight }) => weight), ...best.map((path) => path.score)]);
    return { phones, score, states: best.flatMap(({ states }) => states) };
  });
  const truth = aligned[0].states;
  const masses = aligned.map(({ phones, score }) => {
    const errors = phones.map(
      ({ states, start, end }) =>
        truth.slice(start, end).filter((state) => !Array.from(states).includes(state)).length,
    );
    return Math.exp(criterion.scale * score + criterion.boost * sum(errors));
  });
  const expected = new Float64Array(model.tree.states * FRAMES);
  aligned.forEach(({ states }, path) => {
    states.forEach(
      (state, frame) =>
        (expected[state * FRAMES + frame] += +(path === 0) - masses[path] / sum(masses)),
    );
  });

  const found = new Float64Array(expected.length);
  const objective = compareWithRivals(
    model,
    features,
    lattice,
    criterion,
    (state, frame, weight) => {
      found[state * FRAMES + frame] += weight;
    },
  );
  expect(objective).toBeCloseTo(Math.log(masses[0] / sum(masses)), 3);
  expected.forEach((weight, at) => expect(Math.abs(found[at] - weight)).toBeLessThan(2e-3));
});

test.each(seeds(6))('every round raises the objective: seed %i', (seed) => {
  const { model, features, lattice } = randomProblem(seed);
  let before = -Infinity;
  for (let round = 0; round < 5; round++) {
    const { emissions } = model;
    const [wanted, unwanted] = [emissions.accumulator(false), emissions.accumulator(false)];
    for (const accumulator of [wanted, unwanted]) accumulator.load(features);
    const objective = compareWithRivals(
      model,
      features,
      lattice,
      { scale: 0.2, boost: 0.1 },
      (state, frame, weight) => {
        (weight > 0 ? wanted : unwanted).add(state, frame, Math.abs(weight));
      },
    );
    expect(objective).toBeGreaterThan(before);
    before = objective;
    model.emissions = new Gaussians(
      extendedBaumWelch(emissions.mixtures, wanted.finish(), unwanted.finish()),
    );
  }
});
