/** Why a sentence pair is of no use for training. */
export type PairProblem = 'empty' | 'too long' | 'unequal';

export interface PairLimits {
  /** The most tokens on either side. */
  maxLength: number;
  /** The most times longer that one side may be than the other. */
  maxRatio: number;
}

export const DEFAULT_PAIR_LIMITS: PairLimits = { maxLength: 200, maxRatio: 9 };

export function problemOf(
  sourceLength: number,
  targetLength: number,
  { maxLength, maxRatio }: PairLimits = DEFAULT_PAIR_LIMITS,
): PairProblem | undefined {
  const shorter = Math.min(sourceLength, targetLength);
  const longer = Math.max(sourceLength, targetLength);
  if (shorter === 0) return 'empty';
  if (longer > maxLength) return 'too long';
  return longer > maxRatio * shorter ? 'unequal' : undefined;
}
