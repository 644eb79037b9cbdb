import { lineError, NoisyError, type Store } from '@noisy-channel/core';
import {
  ConlluParser,
  Corpus,
  encodeBlock,
  looksLikeConllu,
  readLineBatches,
  splitTokens,
  toSource,
  Vocabulary,
  type ConlluWord,
  type TextInput,
} from '@noisy-channel/corpus';
import type { Treebank } from './syntax/descriptions.js';
import { TreebankBuilder } from './syntax/treebank-builder.js';

/** A sentence as a line of tokens, with its syntax if the file has any. */
interface Sentence {
  line: string;
  syntax?: ConlluWord[];
}

export interface ReadingOptions {
  lowercase: boolean;
  /** `xpos`, or a key of the MISC column, under which CoNLL-U words have CCG categories. */
  ccg?: string;
  /** Whether to keep some sentences out, for weighing the models. */
  holdOut: boolean;
}

export interface TrainingText {
  words: Corpus;
  treebank?: Treebank;
  heldOut: string[][];
}

/** Runs of sentences are held out, because neighbours share words as new text would not. */
const HELD_OUT = { run: 25, every: 625, least: 100, most: 1000 };

/** Streams the sentences of tokenised text or of CoNLL-U, whichever it is. None is empty. */
async function* readSentences(input: TextInput): AsyncGenerator<Sentence[]> {
  const { name } = toSource(input);
  const fromConllu = (syntax: ConlluWord[]): Sentence => ({
    line: syntax.map(({ form }) => splitTokens(form).join('_')).join(' '),
    syntax,
  });
  let parser: ConlluParser | undefined;
  let isFirst = true;
  for await (const lines of readLineBatches(input)) {
    if (isFirst && looksLikeConllu(name, lines)) parser = new ConlluParser(name);
    isFirst = false;
    yield parser
      ? parser.parse(lines).map(fromConllu)
      : lines.filter((line) => /[^ \t-\r]/.test(line)).map((line) => ({ line }));
  }
  if (parser) yield parser.finish().map(fromConllu);
}

function emptyError(input: TextInput): NoisyError {
  const problem = 'is empty. It needs one sentence on each line, or CoNLL-U.';
  return new NoisyError('bad-input', `${toSource(input).name} ${problem}`);
}

export async function readDevSentences(input: TextInput): Promise<string[][]> {
  const sentences: string[][] = [];
  for await (const batch of readSentences(input)) {
    for (const { line } of batch) sentences.push(splitTokens(line));
  }
  if (sentences.length === 0) throw emptyError(input);
  return sentences;
}

export async function readTrainingText(
  input: TextInput,
  store: Store,
  { lowercase, ccg, holdOut }: ReadingOptions,
): Promise<TrainingText> {
  const { name } = toSource(input);
  const words = new Corpus(name, new Vocabulary(), store);
  const builder = new TreebankBuilder(name, store, ccg);
  const add = (sentences: readonly Sentence[]): void => {
    if (sentences.length === 0) return;
    if (ccg !== undefined && !sentences[0].syntax) {
      throw lineError(name, 1, 'CCG categories were asked for, but this is not CoNLL-U.');
    }
    const text = sentences.map(({ line }) => `${line}\n`).join('');
    const bytes = Buffer.from(lowercase ? text.toLowerCase() : text);
    words.append(encodeBlock({ bytes, lines: sentences.length }, words.vocabulary, 'add'));
    builder.add(sentences.flatMap(({ syntax }) => (syntax ? [syntax] : [])));
  };

  const held: Sentence[] = [];
  let seen = 0;
  const isKept = (sentence: Sentence): boolean => {
    const isDue = seen++ % HELD_OUT.every >= HELD_OUT.every - HELD_OUT.run;
    return !(holdOut && isDue && held.length < HELD_OUT.most && held.push(sentence));
  };
  for await (const batch of readSentences(input)) add(batch.filter(isKept));
  if (held.length < HELD_OUT.least) add(held.splice(0));
  if (words.tokenCount === 0) throw emptyError(input);
  return { words, treebank: builder.finish(), heldOut: held.map(({ line }) => splitTokens(line)) };
}
