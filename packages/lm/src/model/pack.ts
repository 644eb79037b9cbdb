import { concatenate, NoisyError, share, sharedArray, type TypedArray } from '@noisy-channel/core';
import { makePart, type ModelPart } from '@noisy-channel/schema';
import { FastAutomatonInfo, LanguageModelInfo } from '@noisy-channel/schema/lm/v1/language_model';
import { BackoffReader, unigramBackoffs } from '../tables/backoff-reader.js';
import type { ModelLevel, Outline, Tables, Unigrams } from '../tables/section.js';
import { measureLevel, ngramCountsOf, type LevelSize } from '../tables/sizes.js';
import { BEGIN, IMPOSSIBLE } from '../words.js';
import { memorySink, type ArraySink } from './array-sinks.js';
import { EMPTY_STATE } from './automaton.js';
import * as layout from './fast-layout.js';
import { LanguageModel } from './language-model.js';
import { LevelPacker, type LevelLinks } from './level-packer.js';

const { BLOCK_SIZE, ENTRY_SIZE, MAX_NGRAMS, NEXT, PROBABILITY, STATE_SIZE } = layout;

/** The model that the tables describe, in shared memory. Releases their sections. */
export function toModel(tables: Tables, memory: number = Infinity): LanguageModel {
  return LanguageModel.fromPart(share(packTables(tables, memorySink, memory)));
}

/**
 * Lays tables out as a fast automaton, releasing their sections on the way.
 * @param memory Bytes that it may use besides the sinks and one section.
 */
export function packTables<Array>(
  tables: Tables,
  createSink: (length: number) => ArraySink<Array>,
  memory: number,
): ModelPart<Array | TypedArray> {
  const { size } = tables.vocabulary;
  const sizes = tables.outlines.map((outlines) => measureLevel(outlines, size));
  const ngramCounts = ngramCountsOf(tables);
  checkSize(ngramCounts);
  const automaton = new Packer(tables, sizes, createSink, memory).pack();
  return modelPart(tables, ngramCounts, automaton);
}

function modelPart<Array>(
  { vocabulary, characters, unigrams }: Unigrams,
  ngramCounts: number[],
  automaton: ModelPart<Array | TypedArray>,
): ModelPart<Array | TypedArray> {
  const info = { ngramCounts, characters, beginLogProbability: unigrams[vocabulary.idOf(BEGIN)] };
  const parts = { vocabulary: vocabulary.toPart(), automaton };
  return makePart<LanguageModelInfo, Array | TypedArray>(LanguageModelInfo, info, {}, parts);
}

export function checkSize(
  ngramCounts: readonly number[],
  toError: (problem: string) => NoisyError = (problem) => new NoisyError('limit', problem),
): void {
  const total = ngramCounts.reduce((sum, count) => sum + count, 0);
  if (total <= MAX_NGRAMS) return;
  const problem = `the model has ${total} n-grams, more than the limit of ${MAX_NGRAMS}`;
  throw toError(`${problem}. Prune it, or lower its order.`);
}

class Packer<Array> {
  private readonly firstStates: number[] = [EMPTY_STATE, BLOCK_SIZE];
  private readonly states: ArraySink<Array>;
  private readonly entries: ArraySink<Array>;
  private readonly backoffBases: Int32Array;
  private readonly packers: LevelPacker[];
  private readonly readers: BackoffReader[];
  /** For each level and word, the next state that ends in the word. */
  private readonly cursors: Int32Array[];

  constructor(
    private readonly tables: Tables,
    sizes: LevelSize[],
    createSink: (length: number) => ArraySink<Array>,
    memory: number,
  ) {
    const { firstStates } = this;
    const wordCount = tables.vocabulary.size;
    const firstEntries = [wordCount];
    sizes.forEach(({ states, listed }, depth) => {
      firstStates.push(firstStates[depth + 1] + BLOCK_SIZE * Math.ceil(states / BLOCK_SIZE));
      firstEntries.push(firstEntries[depth] + listed);
    });
    const stateCount = firstStates[sizes.length + 1];
    this.states = createSink(stateCount * STATE_SIZE);
    this.entries = createSink(firstEntries[sizes.length] * ENTRY_SIZE);
    this.backoffBases = sharedArray(Int32Array, stateCount / BLOCK_SIZE);
    this.packers = sizes.map(
      (_, depth) => new LevelPacker(firstStates[depth + 1], firstEntries[depth], this.backoffBases),
    );
    this.cursors = sizes.map(({ statesBefore }, depth) =>
      statesBefore.map((before) => firstStates[depth + 1] + before),
    );
    this.readers = tables.outlines
      .slice(1)
      .map((outlines, _, all) => new BackoffReader(outlines, wordCount, memory / all.length));
  }

  pack(): ModelPart<Array | TypedArray> {
    const { tables, firstStates, backoffBases } = this;
    const links = [this.packUnigrams()];
    tables.sections.forEach((section, index) => {
      const { levels, continued } = section.load();
      for (let depth = continued ? 1 : 0; depth < levels.length; depth++) {
        const outline = tables.outlines[depth][index].load();
        links[depth + 1] = this.packLevel(levels[depth], outline, depth, index, links[depth]);
      }
      section.release();
    });
    this.packers.forEach((packer, depth) => {
      this.pad(packer, firstStates[depth + 2]);
    });
    const arrays = {
      states: this.states.finish(),
      entries: this.entries.finish(),
      backoffBases,
      backoffOverflow: this.joinOverflow(),
    };
    return makePart<FastAutomatonInfo, Array | TypedArray>(
      FastAutomatonInfo,
      { firstStates },
      arrays,
    );
  }

  private packUnigrams(): LevelLinks {
    const { unigrams, vocabulary } = this.tables;
    const backoffs = unigramBackoffs(this.tables);
    const next = new Int32Array(unigrams.length).map((_, word) =>
      Number.isNaN(backoffs[word]) ? EMPTY_STATE : this.cursors[0][word],
    );
    const begin = vocabulary.idOf(BEGIN);
    this.entries.write(0, unigrams.length * ENTRY_SIZE, (entries) => {
      const floats = layout.floatsOf(entries);
      unigrams.forEach((logProbability, word) => {
        entries[word * ENTRY_SIZE] = word;
        floats[word * ENTRY_SIZE + PROBABILITY] = word === begin ? IMPOSSIBLE : logProbability;
        entries[word * ENTRY_SIZE + NEXT] = next[word];
      });
    });
    this.pad(new LevelPacker(EMPTY_STATE, 0, this.backoffBases), BLOCK_SIZE);
    return { states: Int32Array.of(EMPTY_STATE), next };
  }

  private packLevel(
    level: ModelLevel,
    { runStates, listed }: Outline,
    depth: number,
    section: number,
    below: LevelLinks,
  ): LevelLinks {
    const packer = this.packers[depth];
    const next = shorterStates(level.lower, below.next);
    const backoffs = this.readers.at(depth)?.read(section, level.words);
    if (backoffs) numberStates(level.words, backoffs, this.cursors[depth + 1], next);
    const stateCount = runStates.reduce((sum, count) => sum + count, 0);
    const states = this.states.write(
      packer.state * STATE_SIZE,
      stateCount * STATE_SIZE,
      (records) =>
        this.entries.write(packer.entry * ENTRY_SIZE, listed * ENTRY_SIZE, (lists) =>
          packer.pack(level, next, below.states, records, lists),
        ),
    );
    return { states, next };
  }

  private pad(packer: LevelPacker, end: number): void {
    this.states.write(packer.state * STATE_SIZE, (end - packer.state) * STATE_SIZE, (records) => {
      packer.pad(records);
    });
  }

  private joinOverflow(): Int32Array {
    const { backoffBases, firstStates, packers } = this;
    let before = 0;
    packers.forEach(({ overflow }, depth) => {
      const end = firstStates[depth + 2] / BLOCK_SIZE;
      for (let block = firstStates[depth + 1] / BLOCK_SIZE; block < end; block++) {
        if (backoffBases[block] < 0) backoffBases[block] -= before;
      }
      before += overflow.length;
    });
    const pieces = packers.map(({ overflow }) => overflow.toArray());
    return concatenate<Int32Array>(Int32Array, pieces);
  }
}

function shorterStates(lower: Int32Array, lowerNext: Int32Array): Int32Array {
  const next = new Int32Array(lower.length);
  for (let entry = 0; entry < lower.length; entry++) next[entry] = lowerNext[lower[entry]];
  return next;
}

/** The states that end in a word are numbered in the order in which their entries come. */
function numberStates(
  words: Int32Array,
  backoffs: Float32Array,
  cursors: Int32Array,
  next: Int32Array,
): void {
  for (let entry = 0; entry < words.length; entry++) {
    if (!Number.isNaN(backoffs[entry])) next[entry] = cursors[words[entry]]++;
  }
}
