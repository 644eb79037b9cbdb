import { unequalLengths } from './parallel-corpus.js';
import { readLines } from './read-text.js';
import { toSource, type TextInput } from './text-source.js';

/** Reads texts that match line by line. Blank lines that only some end with are dropped. */
export async function readMatchingLines(...inputs: TextInput[]): Promise<string[][]> {
  const texts: { name: string; lines: string[] }[] = [];
  for (const input of inputs) {
    texts.push({ name: toSource(input).name, lines: await readLines(input) });
  }
  const shortest = texts.reduce((best, text) =>
    text.lines.length < best.lines.length ? text : best,
  );
  const count = shortest.lines.length;
  return texts.map(({ name, lines }) => {
    if (lines.slice(count).every((line) => line.trim() === '')) return lines.slice(0, count);
    throw unequalLengths(shortest.name, count, name, lines.length);
  });
}
