import { availableParallelism } from 'node:os';
import { InvalidArgumentError, Option } from 'commander';

const MAX_THREADS = 1024;

/** A parser for whole numbers from `least` to `most`. */
export function integer(least: number, most: number = 2 ** 31 - 1): (text: string) => number {
  return (text) => {
    const value = Number(text);
    if (/^\s*[+-]?\d+\s*$/.test(text) && value >= least && value <= most) return value;
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
  };
}

/** A parser for numbers from `least` to `most`. */
export function decimal(least: number, most: number = Number.MAX_VALUE): (text: string) => number {
  const range = most === Number.MAX_VALUE ? `of at least ${least}` : `from ${least} to ${most}`;
  return (text) => {
    const value = Number(text);
    if (text.trim() !== '' && value >= least && value <= most) return value;
    throw new InvalidArgumentError(`Give a number ${range}.`);
  };
}

/** An option with one of a few keywords as its value, in any letter case. */
export function choiceOption(flags: string, help: string, choices: readonly string[]): Option {
  return new Option(flags, help).choices(choices).argParser((text) => {
    const choice = text.trim().toLowerCase();
    if (choices.includes(choice)) return choice;
    throw new InvalidArgumentError(`Choose from ${choices.join(', ')}.`);
  });
}

export function threadsOption(): Option {
  return new Option('--threads <count>', 'how many cores to use')
    .argParser(integer(1, MAX_THREADS))
    .default(availableParallelism(), 'every core');
}

export function jsonOption(): Option {
  return new Option('--json', 'print JSON');
}
