import { IntList, PairMap } from '@noisy-channel/core';
import { stepAll, Steps, type ContextModel } from './context-model.js';

/**
 * The sum of several models, as one. It numbers the combinations of states that it meets, so make
 * one for each input.
 */
export function combine(models: readonly ContextModel[]): ContextModel {
  if (models.length === 0) return { start: 0, next: 0, step: () => 0, finish: () => 0 };
  return models.reduce((first, second) => new ContextPair(first, second));
}

class ContextPair implements ContextModel {
  readonly start: number;
  next: number = 0;
  private readonly numbers: PairMap = new PairMap(1024);
  /** The two models' states, in turn. */
  private readonly states: IntList = new IntList();
  private readonly secondSteps: Steps = new Steps();

  constructor(
    private readonly first: ContextModel,
    private readonly second: ContextModel,
  ) {
    this.start = this.numberOf(first.start, second.start);
  }

  step(state: number, label: number): number {
    const { first, second } = this;
    const states = this.states.values;
    const score = first.step(states[2 * state], label) + second.step(states[2 * state + 1], label);
    this.next = this.numberOf(first.next, second.next);
    return score;
  }

  stepAll(steps: Steps): void {
    const { secondSteps } = this;
    const { count, states, labels, scores } = steps;
    const pairs = this.states.values;
    secondSteps.clear(count);
    for (let at = 0; at < count; at++) {
      secondSteps.add(pairs[2 * states[at] + 1], labels[at]);
      states[at] = pairs[2 * states[at]];
    }
    stepAll(this.first, steps);
    stepAll(this.second, secondSteps);
    for (let at = 0; at < count; at++) {
      scores[at] += secondSteps.scores[at];
      states[at] = this.numberOf(states[at], secondSteps.states[at]);
    }
  }

  finish(state: number): number {
    const states = this.states.values;
    return this.first.finish(states[2 * state]) + this.second.finish(states[2 * state + 1]);
  }

  private numberOf(first: number, second: number): number {
    const count = this.numbers.size;
    const number = this.numbers.getOrAdd(first, second, count);
    if (number === count) {
      this.states.push(first);
      this.states.push(second);
    }
    return number;
  }
}
