import { trainAligner } from '@noisy-channel/align';
import { releaseAll, Runner } from '@noisy-channel/core';
import type { AlignedShard, Corpus, ParallelCorpus } from '@noisy-channel/corpus';
import type { ParallelText } from '@noisy-channel/corpus/raw';
import { classCorpus, clusterWords, trainLanguageModel } from '@noisy-channel/lm';
import { orderModelToPart } from '@noisy-channel/order';
import {
  trainPhraseTable,
  TranslationSystem,
  type DevPair,
  type PhraseTable,
  type PhraseTableOptions,
  type SystemComponents,
  type SystemRecord,
} from '@noisy-channel/phrase';
import { dictionaryShard, usableEntries } from './dictionary.js';
import { firstWeights } from './first-weights.js';
import { settingsOf, type SystemOptions, type SystemSettings } from './options.js';
import { InputReader } from './read-inputs.js';
import { tuneRecord } from './tune-record.js';

/** Lower than suits alignment itself: every unlinked word multiplies the doubtful phrase pairs. */
const LINK_THRESHOLD = 0.15;

const CLASS_MODEL = { classes: 64, order: 7 };

/** From this many source tokens, long pairs seen once are most of a table and add nothing. */
const SINGLETONS = { fromTokens: 200_000, maxLength: 3 };

/** Held-out pairs that are this share of the corpus are put back once the weights are known. */
const WORTH_RETRAINING = 0.02;

type LanguageModelComponent = SystemComponents['languageModels'][number];

/** Trains a whole translation system from parallel text, and tunes it if there is a dev set. */
export async function trainSystem(
  text: ParallelText,
  options: SystemOptions = {},
): Promise<SystemRecord> {
  const settings = settingsOf(options);
  const { runner = new Runner(), onWarning } = options;
  try {
    // Everything is read first, so that a bad file is found before the long work.
    const reader = new InputReader(runner.store, undefined, onWarning);
    const whole = await reader.training(text, settings.tokenized);
    const split = settings.holdOut > 0 ? reader.holdOut(whole, settings.holdOut) : undefined;
    const dev = options.dev ? await reader.dev(options.dev) : split?.heldOut;
    const moreText = options.lmText ? [await reader.targetText(options.lmText)] : [];
    const entries = options.dictionary ? await reader.dictionary(options.dictionary) : [];
    const dictionary = usableEntries(entries, settings.table.maxLength, onWarning);
    if (
      options.maxSingletonLength === undefined &&
      whole.source.tokenCount >= SINGLETONS.fromTokens
    ) {
      settings.table.maxSingletonLength = SINGLETONS.maxLength;
    }
    const orderModel = options.orderModel && orderModelToPart(options.orderModel);
    const train = async (corpus: ParallelCorpus): Promise<TranslationSystem> => {
      const components = await trainComponents(corpus, moreText, dictionary, settings, runner);
      return TranslationSystem.create({ ...components, orderModel, text: reader.profiles });
    };
    const { table, additions, ...plain } = settings;
    let record: SystemRecord = {
      system: await train(split?.rest ?? whole),
      options: { ...table, ...plain, additions: additions.join() },
      inputs: reader.hashes,
    };
    if (dev) record = await tuneRecord(record, dev, { ...options, runner });
    if (settings.holdOut >= WORTH_RETRAINING * whole.source.sentenceCount) {
      record.system = (await train(whole)).withWeights(record.system.weights);
    }
    for (const pairs of split ? [whole, split.rest] : [whole]) {
      pairs.source.release();
      pairs.target.release();
    }
    for (const corpus of moreText) corpus.release();
    return record;
  } finally {
    if (runner !== options.runner) await runner.close();
  }
}

/** The language models train side by side with the alignment. */
async function trainComponents(
  corpus: ParallelCorpus,
  moreText: readonly Corpus[],
  dictionary: readonly DevPair[],
  { table: tableOptions, order, distortionLimit, additions }: SystemSettings,
  runner: Runner,
): Promise<SystemComponents> {
  const entries = dictionaryShard(dictionary, corpus);
  const [table, ...languageModels] = await Promise.all([
    trainTable(corpus, entries, tableOptions, runner),
    ...[corpus.target, ...moreText].map(async (text): Promise<LanguageModelComponent> => ({
      model: await trainLanguageModel(text, { order, runner }),
    })),
    ...(additions.includes('class-lm') ? [trainClassModel(corpus.target, runner)] : []),
  ]);
  return {
    sourceVocabulary: corpus.source.vocabulary,
    targetVocabulary: corpus.target.vocabulary,
    tables: [{ table }],
    languageModels,
    weights: tableOptions.extraScores ? firstWeights(languageModels) : {},
    distortionLimit,
    guessesWords: additions.includes('word-guessing'),
  };
}

async function trainTable(
  corpus: ParallelCorpus,
  dictionary: AlignedShard,
  options: PhraseTableOptions,
  runner: Runner,
): Promise<PhraseTable> {
  const { shards } = await trainAligner(corpus, { runner, threshold: LINK_THRESHOLD });
  if (dictionary.source.tokens.length > 0) shards.push(runner.store.put(dictionary));
  const table = await trainPhraseTable(corpus, shards, { ...options, runner });
  releaseAll(shards);
  return table;
}

async function trainClassModel(text: Corpus, runner: Runner): Promise<LanguageModelComponent> {
  const found = await clusterWords(text, { classes: CLASS_MODEL.classes, runner });
  const classText = classCorpus(text, found, runner.store);
  const model = await trainLanguageModel(classText, { order: CLASS_MODEL.order, runner });
  classText.release();
  const ids = model.idsOf(classText.vocabulary);
  return { model, wordIds: found.classOf.map((wordClass) => ids[wordClass]) };
}
