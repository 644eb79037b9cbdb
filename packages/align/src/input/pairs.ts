import { lineError, NoisyError, type Store } from '@noisy-channel/core';
import {
  Corpus,
  encodeBlock,
  readLineBatches,
  readParallelCorpus,
  toSource,
  unequalLengths,
  Vocabulary,
  type ParallelCorpus,
  type TextInput,
} from '@noisy-channel/corpus';
import { both, SIDES, SOURCE, TARGET, type Both } from '../sides.js';

/** Two files that match line by line, or one of `source ||| target` lines. */
export type PairInput = readonly [TextInput] | readonly [TextInput, TextInput];

/** The same number of lines from each side. */
export type PairBatch = Both<string[]>;

const SEPARATOR = /(?<![^ \t-\r])\|\|\|(?![^ \t-\r])/;

export function namesOf(input: PairInput): Both<string> {
  return both((side) => toSource(input[side] ?? input[0]).name);
}

/** Reads a whole parallel text. One without words on either side is refused. */
export async function readPairs(input: PairInput, store: Store): Promise<ParallelCorpus> {
  if (input.length === 2) return readParallelCorpus(...input, store);
  const corpus = emptyCorpus(namesOf(input), store);
  for await (const batch of readPairBatches(input)) appendPairs(corpus, batch);
  if (corpus.source.tokenCount > 0 && corpus.target.tokenCount > 0) return corpus;
  const problem = `${corpus.source.name} is empty on one side or both. It needs lines of "source ||| target".`;
  throw new NoisyError('bad-input', problem);
}

export function emptyCorpus(names: Both<string>, store: Store): ParallelCorpus {
  const [source, target] = names.map((name) => new Corpus(name, new Vocabulary(), store));
  return { source, target };
}

export function appendPairs({ source, target }: ParallelCorpus, batch: PairBatch): void {
  [source, target].forEach((corpus, side) => {
    const block = { bytes: Buffer.from(`${batch[side].join('\n')}\n`), lines: batch[side].length };
    corpus.append(encodeBlock(block, corpus.vocabulary, 'add'));
  });
}

/** Streams a parallel text. A blank line of a single file is a pair with two empty sides. */
export async function* readPairBatches(input: PairInput): AsyncGenerator<PairBatch> {
  if (input.length === 2) {
    yield* readInStep(input);
    return;
  }
  const { name } = toSource(input[0]);
  let line = 0;
  for await (const lines of readLineBatches(input[0])) {
    const pairs = lines.map((text) => splitPair(text, name, ++line));
    yield both((side) => pairs.map((pair) => pair[side]));
  }
}

function splitPair(text: string, name: string, line: number): string[] {
  const sides = text.split(SEPARATOR);
  if (sides.length === 2) return sides.map((side) => side.replace(/^[ \t]|[ \t]$/g, ''));
  if (text.trim() === '') return ['', ''];
  const problem =
    sides.length === 1
      ? 'there is no " ||| " between source and target. Add it, or give the two sides as two files.'
      : 'there is more than one " ||| ". To keep it as a word, give the two sides as two files.';
  throw lineError(name, line, problem);
}

/** Blank lines that only one file ends with are dropped. */
async function* readInStep(input: Both<TextInput>): AsyncGenerator<PairBatch> {
  const readers = both((side) => readLineBatches(input[side]));
  const waiting: string[][] = [[], []];
  const lines = [0, 0];
  let unmatched = false;
  try {
    for (const ended = [false, false]; !ended[SOURCE] || !ended[TARGET];) {
      for (const side of SIDES) {
        if (waiting[side].length > 0 || ended[side]) continue;
        const next = await readers[side].next();
        if (next.done) ended[side] = true;
        else lines[side] += (waiting[side] = next.value).length;
      }
      const count = Math.min(waiting[SOURCE].length, waiting[TARGET].length);
      if (count > 0) yield both((side) => waiting[side].splice(0, count));
      else
        unmatched =
          waiting.flatMap((rest) => rest.splice(0)).some((text) => text.trim()) || unmatched;
    }
  } finally {
    await Promise.all(readers.map((reader) => reader.return(undefined)));
  }
  const names = namesOf(input);
  if (unmatched) throw unequalLengths(names[SOURCE], lines[SOURCE], names[TARGET], lines[TARGET]);
}
