import { InvalidArgumentError, Option } from 'commander';

/** Node alone takes about half of this. */
const LEAST_MEMORY_MEBIBYTES = 100;

/** A parser for sizes such as 500M or 4G, which gives bytes. */
export function size(leastMebibytes: number): (text: string) => number {
  return (text) => {
    const match = /^\s*(\d*\.?\d+)\s*([kmgt])(?:i?b)?\s*$/i.exec(text);
    const bytes = match
      ? Number(match[1]) * 1024 ** ('kmgt'.indexOf(match[2].toLowerCase()) + 1)
      : 0;
    if (bytes >= leastMebibytes * 2 ** 20) return bytes;
    throw new InvalidArgumentError(
      `Give at least ${leastMebibytes}M, with its unit, as in 500M or 4G.`,
    );
  };
}

export function memoryOption(help: string): Option {
  return new Option('--memory <size>', help).argParser(size(LEAST_MEMORY_MEBIBYTES));
}
