import { FloatList, hashPair, IntList, PairMap } from '@noisy-channel/core';
import { arrayOf, messageOf, type ModelPart } from '@noisy-channel/schema';
import { SupertagInfo } from '@noisy-channel/schema/order/v1/order';
import type { Bag } from '../bag.js';
import type { Candidates, Frontier, Scorer } from '../scorer.js';
import { Analyses } from './analyses.js';
import { ArgumentStacks } from './argument-stack.js';
import { SupertagModel } from './supertag-model.js';

/** How many analyses of one order are kept, and how much less likely than the best they may be. */
const ANALYSES = 3;
const LEAST_SHARE = 0.05;
/** Counting more open arguments than this would end in a probability of zero. */
const MOST_LEFT_OPEN = 50;

/**
 * A syntactic language model. Each order carries its own few analyses, so that the supertags of
 * one order do not crowd other orders out of the beam. Its score is the log of their total.
 */
export class SupertagScorer implements Scorer {
  readonly start: number = 0;
  readonly isSlow: boolean = true;
  next: number = 0;
  private readonly names: readonly string[];
  private readonly misfitFactor: number;
  private readonly model: SupertagModel;
  private readonly stacks: ArgumentStacks;
  private tokens: number[] = [];
  /** Those of one state are a run, the best first. */
  private readonly analyses: Analyses = new Analyses();
  /** Those that the state being made may choose from. */
  private readonly proposals: Analyses = new Analyses();
  /** For each state: where its analyses start, and the entry and score of the step to it. */
  private readonly firstAnalyses: IntList = new IntList();
  private readonly lastEntries: IntList = new IntList();
  private readonly stepScores: FloatList = new FloatList();
  private readonly children: PairMap = new PairMap();

  constructor(part: ModelPart) {
    const { names, misfitCost } = messageOf(part, SupertagInfo);
    this.names = names;
    this.misfitFactor = Math.exp(-misfitCost);
    this.model = new SupertagModel(part);
    this.stacks = new ArgumentStacks({
      tokens: arrayOf(part, 'steps', Int32Array),
      offsets: arrayOf(part, 'stepOffsets', Int32Array),
    });
  }

  begin(bag: Bag): void {
    this.tokens = bag.entries.map(({ taggedToken }) => taggedToken);
    for (const table of [this.stacks, this.analyses, this.children]) table.clear();
    this.firstAnalyses.length = this.stepScores.length = this.lastEntries.length = 0;
    this.firstAnalyses.push(0);
    this.analyses.add(this.model.beginContext, this.stacks.start, 1, -1, -1);
    this.closeState(-1, 0);
  }

  /** Goes by the best analysis's last summary alone, and overlooks misfits. */
  preview({ states }: Frontier, candidates: Candidates, weight: number): void {
    const { model, tokens, analyses, firstAnalyses } = this;
    const { size, parents, entries, totals } = candidates;
    for (let at = 0; at < size; at++) {
      const context = analyses.contexts.values[firstAnalyses.values[states[parents[at]]]];
      totals[at] += weight * model.estimate(context, tokens[entries[at]]);
    }
  }

  step(state: number, entry: number): number {
    const states = this.stepScores.length;
    this.next = this.children.getOrAdd(state, entry, states);
    if (this.next === states) {
      const total = this.propose(state, this.tokens[entry]);
      this.keepBest();
      this.closeState(entry, Math.log(total));
    }
    return this.stepScores.values[this.next];
  }

  finish(state: number): number {
    return Math.log(this.endings(state).reduce((sum, probability) => sum + probability));
  }

  contextAfter(state: number, entry: number): number {
    return hashPair(this.lastEntries.values[state], entry);
  }

  bounds(): Float64Array {
    return Float64Array.from([...this.tokens.map((token) => this.model.bound(token)), 0]);
  }

  /** The names of the supertags in the best analysis of an order. */
  supertagsOf(entries: readonly number[]): string[] {
    let state = this.start;
    for (const entry of entries) {
      this.step(state, entry);
      state = this.next;
    }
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
    const { contexts, stacks, shares } = this.analyses;
    const first = this.firstAnalyses.values;
    const endings: number[] = [];
    for (let at = first[state]; at < first[state + 1]; at++) {
      const open = Math.min(this.stacks.depthOf(stacks.values[at]), MOST_LEFT_OPEN);
      const end = this.model.endProbability(contexts.values[at]);
      endings.push(shares.values[at] * this.misfitFactor ** open * end);
    }
    return endings;
  }

  /** Extends the state's analyses by the token's supertags, and gives the sum of their shares. */
  private propose(state: number, token: number): number {
    const { analyses, proposals, stacks, model } = this;
    const first = this.firstAnalyses.values;
    proposals.clear();
    let total = 0;
    for (let parent = first[state]; parent < first[state + 1]; parent++) {
      const list = model.shortlist(analyses.contexts.values[parent], token);
      const { starts, choices, ratios, nextContexts } = model.lists;
      for (let at = starts.values[list]; at < starts.values[list + 1]; at++) {
        const supertag = model.supertagOf[choices.values[at]];
        const stack = stacks.apply(analyses.stacks.values[parent], supertag);
        let share = analyses.shares.values[parent] * ratios.values[at];
        for (let misfit = 0; misfit < stacks.misfits; misfit++) share *= this.misfitFactor;
        proposals.add(nextContexts.values[at], stack, share, supertag, parent);
        total += share;
      }
    }
    return total;
  }

  /** Takes the best proposals, merging those with the same future, and shares one among them. */
  private keepBest(): void {
    const { analyses, proposals, stacks, model } = this;
    const shares = proposals.shares.values;
    const first = analyses.size;
    const floor = LEAST_SHARE * shares[proposals.best()];
    let kept = 0;
    while (analyses.size < first + ANALYSES) {
      const best = proposals.best();
      if (shares[best] < floor) break;
      const stack = proposals.stacks.values[best];
      const supertag = proposals.supertags.values[best];
      const context = model.summarise(
        proposals.contexts.values[best],
        supertag,
        stacks.topOf(stack),
      );
      const same = analyses.find(first, context, stack);
      if (same >= 0) analyses.shares.values[same] += shares[best];
      else analyses.add(context, stack, shares[best], supertag, proposals.parents.values[best]);
      kept += shares[best];
      shares[best] = -1;
    }
    for (let at = first; at < analyses.size; at++) analyses.shares.values[at] /= kept;
  }

  private closeState(entry: number, score: number): void {
    this.firstAnalyses.push(this.analyses.size);
    this.lastEntries.push(entry);
    this.stepScores.push(score);
  }
}
