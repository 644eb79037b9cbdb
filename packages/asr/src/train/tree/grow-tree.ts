import { MaxHeap } from '@noisy-channel/core';
import { ContextTree, LEAF } from '../../model/context-tree.js';
import { addRow } from '../../model/fit-mixtures.js';
import {
  contextOf,
  FIRST_IN_WORD,
  LAST_IN_WORD,
  LEFT,
  phoneOf,
  PLACE,
  PLACES,
  positionOf,
  RIGHT,
  STATES_PER_PHONE,
  triphoneOf,
} from '../../model/phones.js';
import type { ContextStatistics } from './context-job.js';
import { ownLikelihood } from './likelihood.js';
import { findQuestions } from './questions.js';

export interface TreeLimits {
  states: number;
  /** The fewest frames that a tied state may have. */
  leastFrames: number;
  /** The least gain in log likelihood for which a state is split. */
  leastGain: number;
}

interface Split {
  subject: number;
  question: number;
  gain: number;
}

interface Node {
  /** Its rows of the statistics. */
  rows: number[];
  split?: Split;
  /** The child for "no", once the split is made. */
  child?: number;
}

const ALONE = FIRST_IN_WORD + LAST_IN_WORD;
const PLACE_QUESTIONS = [
  [0],
  [FIRST_IN_WORD],
  [LAST_IN_WORD],
  [ALONE],
  [FIRST_IN_WORD, ALONE],
  [LAST_IN_WORD, ALONE],
];

class Splitter {
  readonly answers: Uint8Array;
  readonly rowLength: number;
  private readonly questionCount: number;

  constructor(
    private readonly statistics: ContextStatistics,
    phoneCount: number,
    private readonly leastFrames: number,
  ) {
    const questions = [...PLACE_QUESTIONS, ...findQuestions(statistics, phoneCount)];
    this.questionCount = questions.length;
    this.rowLength = Math.max(phoneCount, PLACES);
    this.answers = new Uint8Array(questions.length * this.rowLength);
    questions.forEach((members, question) => {
      for (const member of members) this.answers[question * this.rowLength + member] = 1;
    });
  }

  answer(row: number, { subject, question }: Split): number {
    const context = contextOf(triphoneOf(this.statistics.states[row]), subject);
    return this.answers[question * this.rowLength + context];
  }

  bestSplit(rows: readonly number[]): Split {
    return [LEFT, RIGHT, PLACE]
      .map((subject) => this.bestAbout(subject, rows))
      .reduce((best, split) => (split.gain > best.gain ? split : best));
  }

  private bestAbout(subject: number, rows: readonly number[]): Split {
    const { statistics, answers, rowLength, leastFrames } = this;
    const [total, yes, no] = [0, 1, 2].map(() => new Float64Array(statistics.width));
    const byContext = new Map<number, Float64Array>();
    for (const row of rows) {
      const context = contextOf(triphoneOf(statistics.states[row]), subject);
      const sums = byContext.get(context) ?? new Float64Array(statistics.width);
      byContext.set(context, sums);
      addRow(sums, statistics.rows, row);
      addRow(total, statistics.rows, row);
    }
    const contexts = [...byContext];
    const before = ownLikelihood(total);
    const best = { subject, question: 0, gain: -Infinity };
    const [first, end] =
      subject === PLACE
        ? [0, PLACE_QUESTIONS.length]
        : [PLACE_QUESTIONS.length, this.questionCount];
    for (let question = first; question < end; question++) {
      const members = contexts.filter(([context]) => answers[question * rowLength + context] === 1);
      const frames = members.reduce((sum, [, sums]) => sum + sums[0], 0);
      if (frames < leastFrames || total[0] - frames < leastFrames) continue;
      yes.fill(0);
      for (const [, sums] of members) addRow(yes, sums, 0);
      for (let at = 0; at < no.length; at++) no[at] = total[at] - yes[at];
      const gain = ownLikelihood(yes) + ownLikelihood(no) - before;
      if (gain > best.gain) Object.assign(best, { question, gain });
    }
    return best;
  }
}

function toTree(nodes: readonly Node[], { answers, rowLength }: Splitter): ContextTree {
  let states = 0;
  const targets = Int32Array.from(nodes, ({ child }) => child ?? states++);
  const made = nodes.map(({ child, split }) => (child === undefined ? undefined : split));
  return new ContextTree(states, rowLength, {
    subjects: Uint8Array.from(made, (split) => split?.subject ?? LEAF),
    questions: Int32Array.from(made, (split) => split?.question ?? 0),
    targets,
    answers,
  });
}

/** Splits the phones' states by their context, the greatest gain first (Young et al. 1994). */
export function growTree(
  statistics: ContextStatistics,
  phoneCount: number,
  limits: TreeLimits,
): ContextTree {
  const splitter = new Splitter(statistics, phoneCount, limits.leastFrames);
  const nodes = Array.from({ length: STATES_PER_PHONE * phoneCount }, (): Node => ({ rows: [] }));
  statistics.states.forEach((state, row) => {
    nodes[STATES_PER_PHONE * phoneOf(triphoneOf(state)) + positionOf(state)].rows.push(row);
  });
  const waiting = new MaxHeap();
  const splits: Split[] = [];
  const consider = (node: number): void => {
    splits[node] = splitter.bestSplit(nodes[node].rows);
    if (splits[node].gain >= limits.leastGain) waiting.push(node, splits[node].gain);
  };
  for (const node of nodes.keys()) consider(node);
  for (let states = nodes.length; states < limits.states && waiting.size > 0; states++) {
    const best = waiting.pop();
    const parent = Object.assign(nodes[best], { split: splits[best], child: nodes.length });
    for (const answer of [0, 1]) {
      const rows = parent.rows.filter((row) => splitter.answer(row, parent.split) === answer);
      consider(nodes.push({ rows }) - 1);
    }
  }
  return toTree(nodes, splitter);
}
