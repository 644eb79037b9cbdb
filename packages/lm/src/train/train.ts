import { checkWritable, releaseAll, Runner } from '@noisy-channel/core';
import type { Corpus, TextInput } from '@noisy-channel/corpus';
import { writeModel } from '@noisy-channel/schema';
import { writeTables } from '../arpa/write-arpa.js';
import { pruneLanguageModel } from '../combine/prune.js';
import { compactLanguageModel } from '../compact/compact.js';
import { checkCompactPath, isArpaPath, LANGUAGE_MODEL, saveLanguageModel } from '../files.js';
import { storeSink } from '../model/array-sinks.js';
import type { LanguageModel } from '../model/language-model.js';
import { packTables, toModel } from '../model/pack.js';
import type { Tables } from '../tables/section.js';
import { ngramCountsOf } from '../tables/sizes.js';
import { settingsOf, type TrainingOptions } from './options.js';
import { trainTables, type Trained } from './train-tables.js';

/**
 * Trains a model in memory. A given corpus is left as it is, and its tokens are never split into
 * characters. The model numbers the words anew.
 */
export async function trainLanguageModel(
  text: TextInput | Corpus,
  options: TrainingOptions = {},
): Promise<LanguageModel> {
  return withTables(text, options, ({ tables }, runner) => finish(tables, options, runner));
}

/**
 * Trains a model into a file: ARPA if the name ends in `.arpa` or `.arpa.gz`. Unless it is to be
 * pruned by entropy or made compact, the model may be larger than the runner's memory.
 */
export async function trainLanguageModelFile(
  path: string,
  text: TextInput | Corpus,
  options: TrainingOptions = {},
): Promise<{ ngramCounts: readonly number[] }> {
  if (options.compact) checkCompactPath(path);
  checkWritable(path);
  return withTables(text, options, async ({ tables, provenance }, runner) => {
    if (options.compact || options.pruneEntropy !== undefined) {
      const model = finish(tables, options, runner);
      await saveLanguageModel(path, model, provenance);
      return { ngramCounts: model.ngramCounts };
    }
    if (isArpaPath(path)) {
      await writeTables(path, tables, runner.taskMemory);
    } else {
      const root = packTables(
        tables,
        (length) => storeSink(length, runner.store),
        runner.taskMemory,
      );
      await writeModel(path, { kind: LANGUAGE_MODEL, ...provenance, root });
    }
    return { ngramCounts: ngramCountsOf(tables) };
  });
}

function finish(
  tables: Tables,
  { pruneEntropy, compact }: TrainingOptions,
  runner: Runner,
): LanguageModel {
  const whole = toModel(tables, runner.taskMemory);
  const pruned = pruneEntropy === undefined ? whole : pruneLanguageModel(whole, pruneEntropy);
  return compact ? compactLanguageModel(pruned) : pruned;
}

async function withTables<T>(
  text: TextInput | Corpus,
  options: TrainingOptions,
  use: (trained: Trained, runner: Runner) => T | Promise<T>,
): Promise<T> {
  const settings = settingsOf(options);
  const { runner = new Runner() } = options;
  let trained: Trained | undefined;
  try {
    trained = await trainTables(runner, text, settings, options);
    return await use(trained, runner);
  } finally {
    if (trained) releaseAll([...trained.tables.sections, ...trained.tables.outlines.flat()]);
    if (runner !== options.runner) await runner.close();
  }
}
