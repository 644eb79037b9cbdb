import { releaseAll, Runner, type Stored } from '@noisy-channel/core';
import { Corpus, readCorpus, type TextInput } from '@noisy-channel/corpus';
import type { LanguageModel } from '../model/language-model.js';
import { toModel } from '../model/pack.js';
import type { Smoothing } from '../smoothing/methods.js';
import type { Outline, Tables } from '../tables/section.js';
import { BEGIN, IMPOSSIBLE } from '../words.js';
import { chooseWords } from './choose-words.js';
import { countNgrams, type Counts } from './count.js';
import { estimateJob, estimateUnigrams } from './estimate-job.js';
import { constantsFromCounts } from './fit-smoothing.js';
import { settingsOf, type TrainingOptions } from './options.js';

/** Trains a model in memory. A given corpus is left as it is; the model numbers its words anew. */
export async function trainLanguageModel(
  text: TextInput | Corpus,
  options: TrainingOptions = {},
): Promise<LanguageModel> {
  return withTables(text, options, (tables, runner) => toModel(tables, runner.taskMemory));
}

async function withTables<T>(
  text: TextInput | Corpus,
  options: TrainingOptions,
  use: (tables: Tables, runner: Runner) => T | Promise<T>,
): Promise<T> {
  const settings = settingsOf(options);
  const { runner = new Runner(), onWarning } = options;
  try {
    const corpus = text instanceof Corpus ? text : await readCorpus(text, runner.store);
    const vocabulary = chooseWords(corpus, settings, options.vocabulary);
    const counts = await countNgrams(runner, corpus, vocabulary, settings);
    if (corpus !== text) corpus.release();
    const smoothing = {
      method: settings.smoothing,
      constants: constantsFromCounts(settings, counts.tally.countsOfCounts, onWarning),
      thresholds: settings.thresholds,
      predictable: vocabulary.size - 1,
    };
    const estimated = await estimate(runner, counts, smoothing, vocabulary.idOf(BEGIN));
    try {
      return await use({ ...estimated, vocabulary, characters: settings.characters }, runner);
    } finally {
      releaseAll([...estimated.sections, ...estimated.outlines.flat()]);
    }
  } finally {
    if (runner !== options.runner) await runner.close();
  }
}

/** Releases the counts. */
async function estimate(
  runner: Runner,
  { sections, partitioning: { splitWords }, tally }: Counts,
  smoothing: Smoothing,
  begin: number,
): Promise<Pick<Tables, 'unigrams' | 'sections' | 'outlines'>> {
  const order = smoothing.constants.length;
  const probabilities = estimateUnigrams(tally.unigrams, smoothing, begin);
  const { splitBigrams } = tally;
  const parameters = { smoothing, unigrams: probabilities, begin, splitWords, splitBigrams };
  const { outputs, totals } = await runner.run(estimateJob, order > 1 ? sections : [], parameters);
  releaseAll(sections);
  const unigrams = Float32Array.from(probabilities, Math.log10);
  // Each follows the tool that its users come from: lmplz writes 0, and SRILM -99.
  unigrams[begin] = smoothing.method === 'kneser-ney' ? 0 : IMPOSSIBLE;
  const outlines = Array.from({ length: order - 1 }, (_, depth) =>
    totals.slice(depth * sections.length, (depth + 1) * sections.length),
  );
  return { unigrams, sections: outputs, outlines: outlines as Stored<Outline>[][] };
}
