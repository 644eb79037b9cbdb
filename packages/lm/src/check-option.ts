import { NoisyError } from '@noisy-channel/core';

export function checkOption(condition: boolean, problem: string): void {
  if (!condition) throw new NoisyError('bad-option', problem);
}

export function isWhole(value: number, least: number): boolean {
  return Number.isInteger(value) && value >= least;
}
