import { NoisyError, type Store } from '@noisy-channel/core';
import { Corpus, readCorpus } from '../corpus.js';
import { pairUp, type ParallelCorpus } from '../parallel-corpus.js';
import { extractMarkup } from './markup.js';
import { readLineBatches } from '../read-text.js';
import { encodeBlock } from '../sentences.js';
import { toSource, type TextInput, type TextSource } from '../text-source.js';
import { readTsv, type TextPair } from './tsv.js';
import { Vocabulary } from '../vocabulary.js';

/** Two files that match line by line, or one: TMX if its name says so, else tab-separated. */
export type ParallelText =
  { source: TextInput; target: TextInput } | { pairs: TextInput; languages?: TextPair };

/** Raw text as tokenised text, line for line, without its inline tags. */
export function tokenizedText(input: TextInput): TextSource {
  return {
    name: toSource(input).name,
    async *open(): AsyncGenerator<Uint8Array> {
      for await (const lines of readLineBatches(input)) yield joinLines(lines.map(tokenizeLine));
    },
  };
}

/** Reads parallel text in any of its forms. Raw text is tokenised, and keeps its letter case. */
export async function readParallelText(
  text: ParallelText,
  store: Store,
  { tokenized }: { tokenized: boolean },
): Promise<ParallelCorpus> {
  if ('source' in text) {
    const read = (input: TextInput): Promise<Corpus> =>
      readCorpus(tokenized ? input : tokenizedText(input), store);
    return pairUp(await read(text.source), await read(text.target));
  }
  const { name } = toSource(text.pairs);
  const sides = [0, 1].map(() => new Corpus(name, new Vocabulary(), store));
  const isTmx = /\.tmx(\.gz)?$/i.test(name);
  const batches = isTmx
    ? (await import('./tmx.js')).readTmx(text.pairs, text.languages)
    : readTsv(text.pairs);
  for await (const batch of batches) {
    const pairs = batch.filter(([source, target]) => source !== '' || target !== '');
    sides.forEach((corpus, side) => {
      const lines = pairs.map((pair) =>
        tokenized ? pair[side].replaceAll('\n', ' ') : tokenizeLine(pair[side]),
      );
      corpus.append(
        encodeBlock({ bytes: joinLines(lines), lines: lines.length }, corpus.vocabulary, 'add'),
      );
    });
  }
  if (sides.some(({ tokenCount }) => tokenCount === 0)) {
    throw new NoisyError(
      'bad-input',
      `${name} is empty on one side or both. It needs sentence pairs.`,
    );
  }
  return { source: sides[0], target: sides[1] };
}

function tokenizeLine(line: string): string {
  return extractMarkup(line).tokens.join(' ');
}

function joinLines(lines: readonly string[]): Buffer {
  return Buffer.from(lines.map((line) => `${line}\n`).join(''));
}
