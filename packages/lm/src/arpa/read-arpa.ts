import { NoisyError } from '@noisy-channel/core';
import { NO_WORD, readBlocks, toSource, Vocabulary, type TextInput } from '@noisy-channel/corpus';
import type { LanguageModel } from '../model/language-model.js';
import { checkSize, toModel } from '../model/pack.js';
import { asTables } from '../tables/outline.js';
import type { WholeTables } from '../tables/section.js';
import type { NgramBatch } from '../tables/ngram-batch.js';
import { TableBuilder } from '../tables/table-builder.js';
import { MAX_ORDER } from '../model/automaton.js';
import type { TextKernel } from '../text-kernel.js';
import { CURE, NgramParser } from './ngram-parser.js';
import { adoptUnigrams, type FileUnigrams, type ModelUnigrams } from './unigrams.js';
import { CHARACTERS_NOTE } from './write-arpa.js';

/** Reads an ARPA file as SRILM, KenLM, IRSTLM or Sphinx write it, plain or gzipped. */
export async function readArpa(input: TextInput): Promise<LanguageModel> {
  return toModel(asTables(await readTables(input)));
}

async function readTables(input: TextInput): Promise<WholeTables> {
  const { name } = toSource(input);
  const parser = new NgramParser(name);
  const reader = new ArpaReader(parser);
  try {
    for await (const block of readBlocks(input, (pieces) => reader.kernel.join(pieces))) {
      parser.start(block);
      const tables = reader.readBlock();
      if (tables) return tables;
    }
  } catch (error) {
    const isNoText = error instanceof NoisyError && error.cause === undefined && parser.line === 1;
    if (!isNoText) throw error;
    const hint = "If it is another tool's binary model, name its ARPA file instead.";
    throw new NoisyError('bad-model', `${error.message} ${hint}`, { cause: error });
  }
  if (reader.started)
    throw parser.error(`the file is cut short: it has no \\end\\. ${CURE}`, parser.line - 1);
  const problem = parser.line === 1 ? 'is empty' : 'has no \\data\\ line';
  throw new NoisyError(
    'bad-model',
    `${name} ${problem}, so it is neither an ARPA file nor a model file. Name a language model.`,
  );
}

class ArpaReader {
  started: boolean = false;
  kernel: TextKernel;
  private characters: boolean = false;
  /** For each n-gram length from 1, its count and the line that gives it. */
  private readonly declared: { count: number; line: number }[] = [];
  /** For each length, the line before its first n-gram. */
  private readonly headings: number[] = [];
  private found: number = 0;

  private readonly file: FileUnigrams = {
    spellings: new Vocabulary(),
    logProbabilities: [],
    backoffs: [],
  };
  private words: ModelUnigrams | undefined;
  private builder: TableBuilder | undefined;

  constructor(private readonly parser: NgramParser) {
    const { spellings } = this.file;
    this.kernel = parser.createKernel(spellings.intern.bind(spellings), 0);
  }

  /** The length of the n-grams that are being read. */
  private get length(): number {
    return this.headings.length;
  }

  /** Gives the tables once the block has ended the file. */
  readBlock(): WholeTables | undefined {
    const { parser } = this;
    while (!parser.atEnd) {
      if (this.length > 0 && this.readNgrams()) continue;
      const { line } = parser;
      const text = parser.readLine();
      if (!this.started) this.readPreamble(text, line);
      else if (/^\\end\\$/i.test(text)) return this.finish(line);
      else if (text.startsWith('\\')) this.readHeading(text, line);
      else if (text !== '') this.readCount(text, line);
    }
    return undefined;
  }

  private readPreamble(text: string, line: number): void {
    if (line === 1 && /^[iq]ARPA\b/.test(text)) {
      throw this.parser.error(
        "this is IRSTLM's own format. Make ARPA of it with compile-lm --text=yes.",
        line,
      );
    }
    this.characters ||= text === CHARACTERS_NOTE;
    this.started = /^\\data\\$/i.test(text);
  }

  private readCount(text: string, line: number): void {
    const { declared, parser } = this;
    const length = declared.length + 1;
    const match = /^ngram\s*(\d+)\s*=\s*(\d+)$/i.exec(text);
    if (!match || Number(match[1]) !== length) {
      throw parser.error(`expected "ngram ${length}=COUNT" or \\1-grams: here. ${CURE}`, line);
    }
    if (length > MAX_ORDER)
      throw parser.error(`the order is above the limit of ${MAX_ORDER}.`, line);
    declared.push({ count: Number(match[2]), line });
    checkSize(
      declared.map(({ count }) => count),
      (problem) => parser.error(problem, line),
    );
  }

  private readHeading(text: string, line: number): void {
    this.endSection(line);
    const length = Number(/^\\(\d+)-grams\s*:?$/i.exec(text)?.[1]);
    if (length !== this.length + 1 || length > this.declared.length) throw this.unexpected(line);
    this.headings.push(line);
    this.found = 0;
    if (length === 2) this.parser.moveTo((this.kernel = this.kernelForNgrams()));
  }

  private kernelForNgrams(): TextKernel {
    const { spellings } = this.file;
    const { ids } = this.modelWords();
    return this.parser.createKernel((bytes, start, end) => {
      const id = spellings.find(bytes, start, end);
      return id === NO_WORD ? id : ids[id];
    }, ids.length);
  }

  private unexpected(line: number): NoisyError {
    const more = this.length < this.declared.length;
    const next = more
      ? `\\${this.length + 1}-grams:`
      : this.length > 0
        ? '\\end\\'
        : '"ngram 1=COUNT"';
    return this.parser.error(
      `going by the counts after \\data\\, ${next} belongs here. ${CURE}`,
      line,
    );
  }

  /** Returns false if a heading is next. */
  private readNgrams(): boolean {
    const { parser, length } = this;
    const batch = parser.readNgrams(this.kernel, length);
    if (length === 1) this.addUnigrams(batch);
    // A section that is announced as empty may have no table. It is refused at its end.
    else if (this.declared[length - 1].count > 0) this.tableBuilder().add(length, batch);
    this.found += batch.count;
    return batch.count > 0 || parser.atEnd;
  }

  private addUnigrams({ count, words, logProbabilities, backoffs }: NgramBatch): void {
    const { file } = this;
    for (let index = 0; index < count; index++) {
      if (words[index] < this.found + index)
        throw this.duplicate([file.spellings.word(words[index])]);
      file.logProbabilities.push(logProbabilities[index]);
      file.backoffs.push(backoffs[index]);
    }
  }

  private endSection(line: number): void {
    const { length, found } = this;
    const declared = this.declared[length - 1];
    if (length === 0 || found === declared.count) return;
    throw this.parser.error(
      `the ${length}-grams end here after ${found}, but line ${declared.line} announces ${declared.count}. Correct the count, or copy the file again.`,
      line,
    );
  }

  private finish(line: number): WholeTables {
    this.endSection(line);
    // Some tools write no heading for an order that pruning has emptied.
    if (this.length === 0 || this.declared.slice(this.length).some(({ count }) => count > 0)) {
      throw this.unexpected(line);
    }
    return this.tableBuilder().finish();
  }

  private duplicate(words: string[]): NoisyError {
    const problem = `the section that starts here lists ${JSON.stringify(words.join(' '))} twice. Remove one.`;
    return this.parser.error(problem, this.headings[words.length - 1]);
  }

  private modelWords(): ModelUnigrams {
    return (this.words ??= adoptUnigrams(this.file));
  }

  private tableBuilder(): TableBuilder {
    if (this.builder) return this.builder;
    const { vocabulary, unigrams, backoffs } = this.modelWords();
    const counts = this.declared.slice(1).map(({ count }) => count);
    const onlyUnigrams =
      counts.every((count) => count === 0) && backoffs.every((weight) => weight === 0);
    const words = { vocabulary, unigrams, characters: this.characters };
    return (this.builder = new TableBuilder(
      words,
      backoffs,
      onlyUnigrams ? [] : counts,
      (ngram) => {
        throw this.duplicate(Array.from(ngram, (word) => vocabulary.word(word)));
      },
    ));
  }
}
