import { edgePosteriors, NO_LABEL } from '@noisy-channel/decode';
import { PhoneAlignments, sweep } from '../../align/phone-spans.js';
import type { Matrix } from '../../math/matrix.js';
import { transitionsOf, type Hmms } from '../../model/acoustic-model.js';
import type { TrainingLattice } from './lattice.js';

export interface Criterion {
  /** Multiplies the paths' scores. The smaller it is, the more rivals count. */
  scale: number;
  /** Is added to a path's score for each frame that it gets wrong (Povey et al. 2008). 0 is plain MMI. */
  boost: number;
}

/** Is told by how much a state's posterior at a frame falls short of the reference's, or exceeds it if negative. */
export type Shortfall = (state: number, frame: number, weight: number) => void;

const LEAST_WEIGHT = 1e-4;

/** For each phone, the frames at which the reference is in none of its states. */
function countErrors(
  lattice: TrainingLattice,
  alignments: PhoneAlignments,
  frames: number,
): Int32Array {
  const { firstPhone, phones, references } = lattice;
  const { states, starts, ends } = lattice.spans;
  const truth = new Int32Array(frames);
  for (const label of references) {
    for (const phone of phones.subarray(firstPhone[label], firstPhone[label + 1])) {
      for (let frame = starts[phone]; frame < ends[phone]; frame++)
        truth[frame] = alignments.stateAt(phone, frame);
    }
  }
  return starts.map((start, phone) => {
    let errors = 0;
    for (let frame = start; frame < ends[phone]; frame++) {
      const state = truth[frame];
      if (
        state !== states[3 * phone] &&
        state !== states[3 * phone + 1] &&
        state !== states[3 * phone + 2]
      )
        errors++;
    }
    return errors;
  });
}

/** Sums the phones' weights by state first, so that what reference and rivals agree on cancels. */
function visitStates(
  { spans }: TrainingLattice,
  alignments: PhoneAlignments,
  weights: Float64Array,
  states: number,
  visit: Shortfall,
): void {
  const sums = new Float64Array(states);
  const found = new Int32Array(weights.length);
  sweep(
    spans,
    (phone) => Math.abs(weights[phone]) >= LEAST_WEIGHT,
    (frame, phones, count) => {
      for (let at = 0; at < count; at++)
        sums[(found[at] = alignments.stateAt(phones[at], frame))] += weights[phones[at]];
      for (let at = 0; at < count; at++) {
        const state = found[at];
        if (Math.abs(sums[state]) >= LEAST_WEIGHT) visit(state, frame, sums[state]);
        sums[state] = 0;
      }
    },
  );
}

/** Returns the MMI objective, the log posterior of the references, and visits its gradient. */
export function compareWithRivals(
  model: Hmms,
  features: Matrix,
  lattice: TrainingLattice,
  { scale, boost }: Criterion,
  visit: Shortfall,
): number {
  const { graph, firstPhone, phones, spans } = lattice;
  const scorer = model.emissions.scorer();
  scorer.load(features);
  const alignments = new PhoneAlignments(spans, scorer, transitionsOf(model));
  const errors = countErrors(lattice, alignments, features.rows);
  const weights = graph.weights.map((ofLanguage, edge) => {
    const label = graph.labels[edge];
    let weight = scale * ofLanguage;
    if (label === NO_LABEL) return weight;
    for (let at = firstPhone[label]; at < firstPhone[label + 1]; at++)
      weight += scale * alignments.scoreOf(phones[at]) + boost * errors[phones[at]];
    return weight;
  });
  const { logTotal, posteriors } = edgePosteriors({ ...graph, weights });
  const references = new Set(lattice.references);
  const shortfalls = new Float64Array(errors.length);
  let objective = -logTotal;
  graph.labels.forEach((label, edge) => {
    if (label === NO_LABEL) return;
    const truth = Number(references.has(label));
    objective += truth * weights[edge];
    for (let at = firstPhone[label]; at < firstPhone[label + 1]; at++)
      shortfalls[phones[at]] += truth - posteriors[edge];
  });
  visitStates(lattice, alignments, shortfalls, model.tree.states, visit);
  return objective;
}
