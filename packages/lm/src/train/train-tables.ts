import { releaseAll, type Runner, type Stored } from '@noisy-channel/core';
import { Corpus, type TextInput, type Vocabulary } from '@noisy-channel/corpus';
import { tokensOf } from '../characters.js';
import type { Provenance } from '../files.js';
import { readText } from '../read-text.js';
import type { Smoothing } from '../smoothing/methods.js';
import type { Outline, Tables } from '../tables/section.js';
import { BEGIN, IMPOSSIBLE } from '../words.js';
import { chooseWords } from './choose-words.js';
import { countNgrams, type Counts } from './count.js';
import { estimateJob, estimateUnigrams } from './estimate-job.js';
import { constantsFromCounts } from './fit-smoothing.js';
import { fitInterpolationWeights } from './fit-weights.js';
import { describeSettings, type Settings, type TrainingOptions } from './options.js';

export interface Trained {
  tables: Tables;
  provenance: Provenance;
}

export async function trainTables(
  runner: Runner,
  text: TextInput | Corpus,
  settings: Settings,
  options: TrainingOptions,
): Promise<Trained> {
  const { characters } = settings;
  const read = (input: TextInput): Promise<Corpus> =>
    readText(tokensOf(input, characters), runner.store);
  // First, so that a mistake in its name shows before the long work.
  const heldout = options.heldout === undefined ? undefined : await read(options.heldout);
  const corpus = text instanceof Corpus ? text : await read(text);
  const inputs = { text: corpus.hash(), ...(heldout && { heldout: heldout.hash() }) };
  const vocabulary = chooseWords(corpus, settings, options.vocabulary);
  const counts = await countNgrams(runner, corpus, vocabulary, settings);
  if (corpus !== text) corpus.release();
  if (counts.strayMarkers > 0) {
    options.onWarning?.(
      `${corpus.name} has <s> or </s> inside a line ${counts.strayMarkers} times; there they count as <unk>. If they part sentences, put each sentence on a line.`,
    );
  }
  const constants = heldout
    ? await fitInterpolationWeights(runner, counts, heldout, vocabulary)
    : constantsFromCounts(settings, counts.tally.countsOfCounts, options.onWarning);
  heldout?.release();
  const { smoothing: method, thresholds } = settings;
  const smoothing = { method, constants, thresholds, predictable: vocabulary.size - 1 };
  return {
    tables: { ...(await estimate(runner, counts, smoothing, vocabulary)), vocabulary, characters },
    provenance: { options: describeSettings(settings, options), inputs },
  };
}

/** Releases the counts. */
async function estimate(
  runner: Runner,
  { sections, partitioning: { splitWords }, tally }: Counts,
  smoothing: Smoothing,
  vocabulary: Vocabulary,
): Promise<Pick<Tables, 'unigrams' | 'sections' | 'outlines'>> {
  const order = smoothing.constants.length;
  const begin = vocabulary.idOf(BEGIN);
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
