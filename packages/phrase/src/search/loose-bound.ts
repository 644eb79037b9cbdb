import type { ContextModel } from '@noisy-channel/decode';
import type { OptionTable } from './option-table.js';
import { forwardIndex, reorderingIndex } from './reordering.js';

/**
 * A score that no translation exceeds, found in linear time: every phrase gets the best
 * neighbours, orientation and jump that it could have. `optimistic` starts after any history.
 */
export function looseBound(options: OptionTable, optimistic: ContextModel, limit: number): number {
  const bestJump = Math.max(0, -options.distortionWeight * limit);
  const upTo = new Float64Array(options.length + 1).fill(-Infinity, 1);
  for (let option = options.firstOption.values[1]; option < options.optionCount; option++) {
    const middle = forwardIndex(option, 0);
    const backward = options.reordering.subarray(reorderingIndex(option, 0), middle);
    const forward = options.reordering.subarray(middle, reorderingIndex(option + 1, 0));
    // The last phrase has no forward score, hence the 0.
    const reordering = Math.max(...backward) + Math.max(0, ...forward);
    const score = options.scores[option] + optimistic.step(optimistic.start, option);
    const span = options.spans.values[option];
    const [start, end] = [options.starts.values[span], options.ends.values[span]];
    upTo[end] = Math.max(upTo[end], upTo[start] + score + reordering + bestJump);
  }
  return upTo[options.length] + optimistic.finish(optimistic.start);
}
