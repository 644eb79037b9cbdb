import { trainAligner } from '@noisy-channel/align';
import { releaseAll, Runner } from '@noisy-channel/core';
import type { AlignedShard, ParallelCorpus, TextInput } from '@noisy-channel/corpus';
import type { ParallelText } from '@noisy-channel/corpus/raw';
import { trainLanguageModel } from '@noisy-channel/lm';
import {
  phraseTableOptions,
  trainPhraseTable,
  TranslationSystem,
  type PhraseTable,
  type PhraseTableOptions,
  type SystemRecord,
} from '@noisy-channel/phrase';
import { dictionaryShard } from './dictionary.js';
import { InputReader } from './read-inputs.js';

export interface SystemOptions extends Partial<Omit<PhraseTableOptions, 'keepCounts'>> {
  /** Whether the text is already tokens, parted by spaces. The system then takes tokens too. */
  tokenized?: boolean;
  /** The language model's order. */
  order?: number;
  /** More text in the target language, for a second language model. */
  lmText?: TextInput;
  /** Two tab-separated columns of words or phrases, for the phrase table. */
  dictionary?: TextInput;
  runner?: Runner;
  onWarning?: (message: string) => void;
}

export const SYSTEM_DEFAULTS: PhraseTableOptions & { order: number } = {
  order: 5,
  maxLength: 7,
  smoothing: 'kneser-ney',
  maxTranslations: 50,
  maxEntries: 15_000_000,
  keepCounts: false,
};

/** Trains a whole translation system from parallel text. */
export async function trainSystem(
  text: ParallelText,
  options: SystemOptions = {},
): Promise<SystemRecord> {
  const {
    tokenized = false,
    order = SYSTEM_DEFAULTS.order,
    runner = new Runner(),
    onWarning,
  } = options;
  const tableOptions = phraseTableOptions(options, SYSTEM_DEFAULTS);
  const reader = new InputReader(runner.store, undefined, onWarning);
  const { training: corpus } = reader.split(await reader.training(text, tokenized), 0);
  const lmTexts = [
    corpus.target,
    ...(options.lmText ? [await reader.targetText(options.lmText)] : []),
  ];
  const entries = options.dictionary ? await reader.dictionary(options.dictionary) : [];
  const dictionary = dictionaryShard(entries, corpus, tableOptions.maxLength, onWarning);
  const [table, ...models] = await Promise.all([
    trainTable(corpus, dictionary, tableOptions, runner),
    ...lmTexts.map((lmText) => trainLanguageModel(lmText, { order, runner })),
  ]);
  const system = TranslationSystem.create({
    sourceVocabulary: corpus.source.vocabulary,
    targetVocabulary: corpus.target.vocabulary,
    tables: [{ table }],
    languageModels: models.map((model) => ({ model })),
    text: reader.profiles,
  });
  return { system, options: { ...tableOptions, tokenized, order }, inputs: reader.hashes };
}

async function trainTable(
  corpus: ParallelCorpus,
  dictionary: AlignedShard,
  options: PhraseTableOptions,
  runner: Runner,
): Promise<PhraseTable> {
  const { shards } = await trainAligner(corpus, { runner });
  shards.push(runner.store.put(dictionary));
  const table = await trainPhraseTable(corpus, shards, { ...options, runner });
  releaseAll(shards);
  return table;
}
