import { IntList, PairMap } from '@noisy-channel/core';
import { toSentences, Vocabulary, type Sentences } from '@noisy-channel/corpus';
import { SENTENCE, type Step, type Supertag } from './supertag.js';

// A step is 4 * item + one of these. Item 2n is argument n on offer, and 2n + 1 is it wanted.
const POP = 0;
const PUSH = 1;
const SUPPLY = 2;

const CODES: Record<Step['action'], number> = {
  take: POP,
  fill: 4 + POP,
  offer: PUSH,
  want: 4 + PUSH,
  supply: SUPPLY,
};
const NO_ITEM = -1;
const EMPTY = 0;
const SENTENCE_WANTED = 1;

/** Each supertag's steps as numbers, and how many different items they use. */
export function encodeSteps(supertags: readonly Supertag[]): { steps: Sentences; items: number } {
  const names = new Vocabulary([SENTENCE]);
  const encode = ({ action, argument }: Step): number => 8 * names.add(argument) + CODES[action];
  return {
    steps: toSentences(supertags.map(({ steps }) => steps.map(encode))),
    items: 2 * names.size,
  };
}

/**
 * Stacks of the arguments that are on offer or wanted, each distinct stack one number. The
 * supertags of a tree whose arcs do not cross fit at every step, and leave the stack empty.
 */
export class ArgumentStacks {
  readonly start: number = 1;
  /** How many steps of the latest `apply` did not find their argument on top. */
  misfits: number = 0;
  private readonly numbers: PairMap = new PairMap();
  private readonly tops: IntList = new IntList();
  private readonly rests: IntList = new IntList();
  private readonly depths: IntList = new IntList();

  constructor(private readonly steps: Sentences) {
    this.clear();
  }

  clear(): void {
    this.numbers.clear();
    this.tops.length = this.rests.length = this.depths.length = 0;
    this.add(NO_ITEM, EMPTY, 0);
    this.push(EMPTY, SENTENCE_WANTED);
  }

  /** The item on top plus one, or 0 for the empty stack. */
  topOf(stack: number): number {
    return this.tops.values[stack] + 1;
  }

  depthOf(stack: number): number {
    return this.depths.values[stack];
  }

  /** The stack after a word with this supertag. Sets `misfits`. */
  apply(stack: number, supertag: number): number {
    const { tokens, offsets } = this.steps;
    this.misfits = 0;
    for (let at = offsets[supertag]; at < offsets[supertag + 1]; at++) {
      const [item, action] = [tokens[at] >> 2, tokens[at] & 3];
      const sought = action === SUPPLY ? item + 1 : item;
      if (action !== PUSH && this.tops.values[stack] === sought) stack = this.rests.values[stack];
      else if (action === POP) this.misfits++;
      else stack = this.push(stack, item);
    }
    return stack;
  }

  private push(rest: number, item: number): number {
    const stack = this.numbers.getOrAdd(rest, item, this.tops.length);
    if (stack === this.tops.length) this.add(item, rest, this.depthOf(rest) + 1);
    return stack;
  }

  private add(item: number, rest: number, depth: number): void {
    this.tops.push(item);
    this.rests.push(rest);
    this.depths.push(depth);
  }
}
