import { NoisyError } from '@noisy-channel/core';

export function checkWholeNumber(
  name: string,
  value: number,
  least: number,
  most: number = 2 ** 31 - 1,
): void {
  if (Number.isInteger(value) && value >= least && value <= most) return;
  throw new NoisyError('bad-option', `${name} must be a whole number from ${least} to ${most}.`);
}
