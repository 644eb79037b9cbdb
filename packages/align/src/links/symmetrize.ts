import { withRoom } from '@noisy-channel/core';
import type { Link } from './links.js';

export const HEURISTICS = [
  'intersection',
  'union',
  'grow',
  'grow-diag',
  'grow-diag-final',
  'grow-diag-final-and',
] as const;
export type Heuristic = (typeof HEURISTICS)[number];

/** Marks on a cell: which directions propose the link, and whether it is chosen. */
export const BACKWARD = 1;
export const FORWARD = 2;
const CHOSEN = 4;

/** Combines two directions' links for one pair after another (Koehn et al. 2003). */
export class Symmetrizer {
  private targets: number = 0;
  /** With a border of one cell, so that a neighbour always exists. */
  private marks: Uint8Array = new Uint8Array(0);
  private sourceLinked: Uint8Array = new Uint8Array(0);
  private targetLinked: Uint8Array = new Uint8Array(0);
  private proposed: Int32Array = new Int32Array(64);
  private count: number = 0;

  constructor(private readonly heuristic: Heuristic) {}

  start(sources: number, targets: number): void {
    for (let index = 0; index < this.count; index++) this.marks[this.proposed[index]] = 0;
    this.count = 0;
    this.targets = targets + 2;
    this.marks = withRoom(this.marks, (sources + 2) * this.targets);
    this.sourceLinked = withRoom(this.sourceLinked, sources + 2).fill(0, 0, sources + 2);
    this.targetLinked = withRoom(this.targetLinked, targets + 2).fill(0, 0, targets + 2);
  }

  propose(source: number, target: number, direction: number): void {
    const cell = (source + 1) * this.targets + target + 1;
    if (this.marks[cell] === 0) {
      this.proposed = withRoom(this.proposed, this.count + 1);
      // Insertion keeps the list sorted, and proposals come nearly in order.
      let place = this.count++;
      for (; place > 0 && this.proposed[place - 1] > cell; place--) {
        this.proposed[place] = this.proposed[place - 1];
      }
      this.proposed[place] = cell;
    }
    this.marks[cell] |= direction;
  }

  /** Gives the chosen links in order of source and then target position. */
  finish(link: (source: number, target: number) => void): void {
    const { heuristic, marks, proposed, targets } = this;
    for (let index = 0; index < this.count; index++) {
      const cell = proposed[index];
      if (heuristic === 'union' || marks[cell] === (FORWARD | BACKWARD)) this.choose(cell);
    }
    if (heuristic.startsWith('grow')) while (this.grow(heuristic !== 'grow'));
    if (heuristic.includes('final')) {
      const unlinkedWords = heuristic === 'grow-diag-final-and' ? 2 : 1;
      this.addFinal(FORWARD, unlinkedWords);
      this.addFinal(BACKWARD, unlinkedWords);
    }
    for (let index = 0; index < this.count; index++) {
      const cell = proposed[index];
      if (marks[cell] & CHOSEN) link(((cell / targets) | 0) - 1, (cell % targets) - 1);
    }
  }

  private choose(cell: number): void {
    this.marks[cell] |= CHOSEN;
    this.sourceLinked[(cell / this.targets) | 0] = this.targetLinked[cell % this.targets] = 1;
  }

  private unlinkedWords(cell: number): number {
    const { targets } = this;
    return 2 - this.sourceLinked[(cell / targets) | 0] - this.targetLinked[cell % targets];
  }

  private grow(diagonally: boolean): boolean {
    const { marks, targets } = this;
    let grown = false;
    for (let index = 0; index < this.count; index++) {
      const cell = this.proposed[index];
      if (marks[cell] & CHOSEN || this.unlinkedWords(cell) === 0) continue;
      const above = cell - targets;
      const below = cell + targets;
      let around = marks[cell - 1] | marks[cell + 1] | marks[above] | marks[below];
      if (diagonally) {
        around |= marks[above - 1] | marks[above + 1] | marks[below - 1] | marks[below + 1];
      }
      if (!(around & CHOSEN)) continue;
      this.choose(cell);
      grown = true;
    }
    return grown;
  }

  private addFinal(direction: number, unlinkedWords: number): void {
    for (let index = 0; index < this.count; index++) {
      const cell = this.proposed[index];
      if (this.marks[cell] & direction && this.unlinkedWords(cell) >= unlinkedWords) {
        this.choose(cell);
      }
    }
  }
}

/** Combines the links of two directions that were trained apart. Both have the source first. */
export function symmetrize(
  forward: readonly Link[],
  backward: readonly Link[],
  heuristic: Heuristic,
): Link[] {
  const symmetrizer = new Symmetrizer(heuristic);
  const length = (side: 'source' | 'target'): number =>
    [...forward, ...backward].reduce((most, link) => Math.max(most, link[side] + 1), 0);
  symmetrizer.start(length('source'), length('target'));
  for (const { source, target } of forward) symmetrizer.propose(source, target, FORWARD);
  for (const { source, target } of backward) symmetrizer.propose(source, target, BACKWARD);
  const links: Link[] = [];
  symmetrizer.finish((source, target) => links.push({ source, target }));
  return links;
}
