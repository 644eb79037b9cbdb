import { FloatList, IntList, PairMap } from '@noisy-channel/core';

/** Lists of a token's likely choices of supertag in a context, end to end. */
export class Shortlists {
  /** The number of each context and token's list. */
  readonly numbers: PairMap = new PairMap();
  readonly starts: IntList = new IntList();
  /** For each list, the log of the sum of its ratios and of those that it left out. */
  readonly logTotals: FloatList = new FloatList();
  readonly choices: IntList = new IntList();
  readonly ratios: FloatList = new FloatList();
  readonly nextContexts: IntList = new IntList();

  constructor() {
    this.clear();
  }

  clear(): void {
    this.numbers.clear();
    this.starts.length = this.logTotals.length = 0;
    this.choices.length = this.ratios.length = this.nextContexts.length = 0;
    this.starts.push(0);
  }

  add(choice: number, ratio: number, nextContext: number): void {
    this.choices.push(choice);
    this.ratios.push(ratio);
    this.nextContexts.push(nextContext);
  }

  /** Lists the choices added since the last list, but for those under a share of their total. */
  close(context: number, token: number, leastShare: number): number {
    const [choices, ratios, next] = [this.choices, this.ratios, this.nextContexts];
    const list = this.logTotals.length;
    const first = this.starts.values[list];
    let total = 0;
    for (let at = first; at < ratios.length; at++) total += ratios.values[at];
    let end = first;
    for (let at = first; at < ratios.length; at++) {
      if (ratios.values[at] < leastShare * total) continue;
      choices.values[end] = choices.values[at];
      ratios.values[end] = ratios.values[at];
      next.values[end++] = next.values[at];
    }
    choices.length = ratios.length = next.length = end;
    this.starts.push(end);
    this.logTotals.push(Math.log(total));
    this.numbers.set(context, token, list);
    return list;
  }
}
