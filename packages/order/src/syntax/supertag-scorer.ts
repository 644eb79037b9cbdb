import { FloatList, hashPair, IntList, PairMap } from '@noisy-channel/core';
import { LanguageModel } from '@noisy-channel/lm';
import { arrayOf, messageOf, partOf, type ModelPart } from '@noisy-channel/schema';
import { SupertagInfo } from '@noisy-channel/schema/order/v1/order';
import type { Bag } from '../bag.js';
import type { Candidates, Scorer } from '../scorer.js';
import { ArgumentStacks } from './argument-stack.js';

const X = (globalThis as any).X ?? {};
/** How many analyses of one order are kept, and how much less likely than the best they may be. */
const ANALYSES = X.analyses ?? 4;
const LEAST_SHARE = X.share ?? 0.01;

/** The ways to give the words so far their supertags. Those of one state are a run, best first. */
class Analyses {
  readonly contexts: IntList = new IntList();
  readonly stacks: IntList = new IntList();
  /** Of the probability of the state's words. */
  readonly shares: FloatList = new FloatList();
  readonly supertags: IntList = new IntList();
  readonly parents: IntList = new IntList();

  get size(): number {
    return this.shares.length;
  }

  add(context: number, stack: number, share: number, supertag: number, parent: number): void {
    this.contexts.push(context);
    this.stacks.push(stack);
    this.shares.push(share);
    this.supertags.push(supertag);
    this.parents.push(parent);
  }

  clear(): void {
    for (const list of [this.contexts, this.stacks, this.shares, this.supertags, this.parents]) {
      list.length = 0;
    }
  }
}

/**
 * A syntactic language model. Each order carries its own few analyses, so that the supertags of
 * one order do not crowd other orders out of the beam. Its score is the log of their total.
 */
export class SupertagScorer implements Scorer {
  readonly start: number = 0;
  next: number = 0;
  private readonly names: readonly string[];
  private readonly misfitFactor: number;
  private readonly model: LanguageModel;
  private readonly stacks: ArgumentStacks;
  private readonly choiceOffsets: Int32Array;
  private readonly choices: Int32Array;
  private readonly choiceScores: Float32Array;
  private readonly supertagIds: Int32Array;
  private readonly itemIds: Int32Array;
  private tokens: number[] = [];

  private readonly analyses: Analyses = new Analyses();
  /** For each state: where its analyses start, and the score of the step that led to it. */
  private readonly firstAnalyses: IntList = new IntList();
  private readonly stepScores: FloatList = new FloatList();
  private readonly lastEntries: IntList = new IntList();
  private readonly children: PairMap = new PairMap();

  /** For a context and an entry, where the probabilities of its supertags start, then their sum's log. */
  private readonly rows: PairMap = new PairMap();
  private readonly probabilities: FloatList = new FloatList();
  private readonly afterSupertags: IntList = new IntList();
  private readonly best: Analyses = new Analyses();

  constructor(part: ModelPart) {
    const { names, misfitCost } = messageOf(part, SupertagInfo);
    const integers = (name: string): Int32Array => arrayOf(part, name, Int32Array);
    this.names = names;
    this.misfitFactor = Math.exp(-(X.misfit ?? misfitCost));
    this.model = LanguageModel.fromPart(partOf(part, 'model'));
    this.stacks = new ArgumentStacks({
      tokens: integers('steps'),
      offsets: integers('stepOffsets'),
    });
    this.choiceOffsets = integers('choiceOffsets');
    this.choices = integers('choices');
    this.choiceScores = arrayOf(part, 'choiceScores', Float32Array);
    this.supertagIds = integers('supertagIds');
    this.itemIds = integers('itemIds');
  }

  begin(bag: Bag): void {
    this.tokens = bag.entries.map(({ taggedToken }) => taggedToken);
    for (const table of [this.stacks, this.analyses, this.children, this.rows]) table.clear();
    this.firstAnalyses.length = this.stepScores.length = this.lastEntries.length = 0;
    this.probabilities.length = this.afterSupertags.length = 0;
    this.firstAnalyses.push(0);
    this.analyses.add(this.model.beginState, this.stacks.start, 1, -1, -1);
    this.closeState(0, -1);
  }

  /** Goes by each analysis's last supertag and top argument alone, and overlooks misfits. */
  preview(state: number, candidates: Candidates, from: number, to: number, weight: number): void {
    const { entries, totals } = candidates;
    if (X.exact) {
      for (let at = from; at < to; at++) totals[at] += weight * this.step(state, entries[at]);
      return;
    }
    const context = this.model.shorten(
      this.analyses.contexts.values[this.firstAnalyses.values[state]],
      X.short ?? 2,
    );
    for (let at = from; at < to; at++) {
      const row = this.rowOf(context, entries[at]);
      totals[at] += weight * this.probabilities.values[row];
    }
  }

  step(state: number, entry: number): number {
    const states = this.stepScores.length;
    this.next = this.children.getOrAdd(state, entry, states);
    if (this.next === states) this.addState(state, entry);
    return this.stepScores.values[this.next];
  }

  finish(state: number): number {
    return Math.log(this.endings(state).reduce((sum, probability) => sum + probability));
  }

  contextAfter(state: number, entry: number): number {
    return hashPair(this.lastEntries.values[state], entry);
  }

  /** The supertags' probabilities sum to one at most. */
  bounds(): Float64Array {
    const { choiceOffsets, choiceScores } = this;
    const best = (token: number): number =>
      Math.max(...choiceScores.subarray(choiceOffsets[token], choiceOffsets[token + 1]));
    return Float64Array.from([...this.tokens.map(best), 0]);
  }

  /** The names of the supertags in the best analysis of an order. */
  supertagsOf(entries: readonly number[]): string[] {
    let state = this.start;
    for (const entry of entries) [, state] = [this.step(state, entry), this.next];
    const endings = this.endings(state);
    const { parents, supertags } = this.analyses;
    const names: string[] = [];
    let analysis = this.firstAnalyses.values[state] + endings.indexOf(Math.max(...endings));
    for (; analysis > 0; analysis = parents.values[analysis]) {
      names.push(this.names[supertags.values[analysis]]);
    }
    return names.reverse();
  }

  /** For each analysis, the probability of ending there. An argument left open is a misfit. */
  private endings(state: number): number[] {
    const { model, stacks, analyses } = this;
    const endings: number[] = [];
    for (
      let at = this.firstAnalyses.values[state];
      at < this.firstAnalyses.values[state + 1];
      at++
    ) {
      const fit = this.misfitFactor ** Math.min(stacks.depthOf(analyses.stacks.values[at]), 20);
      const end = 10 ** model.score(analyses.contexts.values[at], model.endOfSentence);
      endings.push(analyses.shares.values[at] * fit * end);
    }
    return endings;
  }

  private rowOf(context: number, entry: number): number {
    const row = this.rows.getOrAdd(context, entry, this.probabilities.length);
    if (row === this.probabilities.length) this.addRow(context, this.tokens[entry]);
    return row;
  }

  private addRow(context: number, token: number): void {
    const { model, probabilities, afterSupertags, choiceOffsets } = this;
    const row = probabilities.length;
    probabilities.push(0);
    afterSupertags.push(0);
    let sum = 0;
    for (let choice = choiceOffsets[token]; choice < choiceOffsets[token + 1]; choice++) {
      const score = Math.LN10 * model.score(context, this.supertagIds[this.choices[choice]]);
      const probability = Math.exp(score + this.choiceScores[choice]);
      probabilities.push(probability);
      afterSupertags.push(model.nextState);
      sum += probability;
    }
    probabilities.values[row] = Math.log(sum);
  }

  private addState(state: number, entry: number): void {
    const { analyses, best, stacks, model, choiceOffsets } = this;
    const token = this.tokens[entry];
    best.clear();
    let [total, floor] = [0, 0];
    for (
      let parent = this.firstAnalyses.values[state];
      parent < this.firstAnalyses.values[state + 1];
      parent++
    ) {
      let cell = this.rowOf(analyses.contexts.values[parent], entry) + 1;
      for (let choice = choiceOffsets[token]; choice < choiceOffsets[token + 1]; choice++, cell++) {
        let share = analyses.shares.values[parent] * this.probabilities.values[cell];
        if (share < floor) continue;
        const stack = stacks.apply(analyses.stacks.values[parent], this.choices[choice]);
        for (let misfit = 0; misfit < stacks.misfits; misfit++) share *= this.misfitFactor;
        best.add(this.afterSupertags.values[cell], stack, share, this.choices[choice], parent);
        floor = Math.max(floor, LEAST_SHARE * share);
        total += share;
      }
    }
    const shares = best.shares.values;
    const first = analyses.size;
    let kept = 0;
    while (analyses.size < first + ANALYSES) {
      let top = 0;
      for (let at = 1; at < best.size; at++) if (shares[at] > shares[top]) top = at;
      if (shares[top] < floor) break;
      const stack = best.stacks.values[top];
      model.score(best.contexts.values[top], this.itemIds[stacks.topOf(stack)]);
      let same = first;
      while (
        same < analyses.size &&
        (analyses.contexts.values[same] !== model.nextState ||
          analyses.stacks.values[same] !== stack)
      )
        same++;
      if (same < analyses.size) analyses.shares.values[same] += shares[top] / total;
      else
        analyses.add(
          model.nextState,
          stack,
          shares[top] / total,
          best.supertags.values[top],
          best.parents.values[top],
        );
      kept += shares[top];
      shares[top] = -1;
    }
    if (X.renorm)
      for (let at = first; at < analyses.size; at++) analyses.shares.values[at] *= total / kept;
    this.closeState(Math.log(total), entry);
  }

  private closeState(score: number, entry: number): void {
    this.firstAnalyses.push(this.analyses.size);
    this.stepScores.push(score);
    this.lastEntries.push(entry);
  }
}
