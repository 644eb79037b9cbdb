import { Batcher } from '../data/batcher.js';
import { CepstraReader } from '../data/read-cepstra.js';
import { keepTranscribed, reportMissingWords, type Transcribed } from '../data/transcripts.js';
import { groupBySpeaker, type Utterance } from '../data/utterance.js';
import { Mfcc } from '../features/mfcc.js';
import { measureMoments } from '../features/moments.js';
import { completeLexicon } from '../lexicon/complete.js';
import { Pronouncer } from '../lexicon/pronouncer.js';
import type { Matrix } from '../math/matrix.js';
import { counted, listSome, type OnWarning } from '../messages.js';
import type { AcousticModel } from '../model/acoustic-model.js';
import { phoneOf } from '../model/phones.js';
import type { SpeechModel } from '../model/speech-model.js';
import {
  buildGraphs,
  NO_WORD_INDEX,
  pronounceAll,
  type TranscriptGraphs,
} from './transcript-graph.js';
import { nodeOf, Trellis } from './trellis.js';

/** In seconds from the start of the utterance. */
export interface Interval {
  label: string;
  start: number;
  end: number;
}

/** Silences are the gaps. */
export interface Alignment {
  utterance: Utterance;
  duration: number;
  words: Interval[];
  phones: Interval[];
}

interface Piece {
  utterance: Transcribed;
  cepstra: Matrix;
}

/** Wider than training's: here every recording counts, and may be unlike the training set. */
const BEAM = 300;

function toAlignment(
  model: AcousticModel,
  graphs: TranscriptGraphs,
  utterance: Transcribed,
  path: Int32Array,
): Alignment {
  const { frameShift, sampleRate } = model.pipeline.frontEnd;
  const seconds = (frame: number): number => (frame * frameShift) / sampleRate;
  const intervals = (
    keyOf: (node: number) => number,
    labelOf: (node: number) => string,
  ): Interval[] => {
    const found: Interval[] = [];
    for (let start = 0, end = 0; start < path.length; start = end) {
      const node = nodeOf(path[start]);
      while (end < path.length && keyOf(nodeOf(path[end])) === keyOf(node)) end++;
      if (graphs.words[node] !== NO_WORD_INDEX)
        found.push({ label: labelOf(node), start: seconds(start), end: seconds(end) });
    }
    return found;
  };
  return {
    utterance,
    duration: seconds(path.length),
    words: intervals(
      (node) => graphs.words[node],
      (node) => utterance.words[graphs.words[node]],
    ),
    phones: intervals(
      (node) => node,
      (node) => model.phones[phoneOf(graphs.triphones[node])],
    ),
  };
}

function alignBatch(
  model: AcousticModel,
  pronouncer: Pronouncer,
  batch: readonly Piece[],
): Alignment[] {
  const { pipeline } = model;
  const moments = measureMoments(
    batch.map(({ cepstra }) => cepstra),
    pipeline.frontEnd.cepstra,
  );
  const graphs = buildGraphs(
    batch.map(({ utterance }) => pronounceAll(pronouncer, utterance.words)),
  );
  const trellis = new Trellis(model, graphs);
  return batch.flatMap(({ utterance, cepstra }, index) => {
    const path = trellis.viterbi(index, pipeline.features(cepstra, moments), BEAM);
    return path ? toAlignment(model, graphs, utterance, path) : [];
  });
}

/**
 * Finds when each word and phone of the transcripts was said, in the order given. An utterance
 * that does not fit its transcript is left out with a warning.
 */
export async function alignUtterances(
  { acoustics, lexicon }: Pick<SpeechModel, 'acoustics' | 'lexicon'>,
  utterances: readonly Utterance[],
  onWarning?: OnWarning,
): Promise<Alignment[]> {
  const transcribed = keepTranscribed(utterances, lexicon, onWarning);
  reportMissingWords(transcribed, new Pronouncer(lexicon, acoustics.phones), onWarning);
  const said = transcribed.flatMap(({ words }) => words);
  const pronouncer = new Pronouncer(
    await completeLexicon(lexicon, said, { onWarning }),
    acoustics.phones,
  );
  const reader = new CepstraReader(new Mfcc(acoustics.pipeline.frontEnd));
  const done = new Map<Utterance, Alignment>();
  const align = (batches: Piece[][]): void => {
    for (const found of batches.flatMap((batch) => alignBatch(acoustics, pronouncer, batch)))
      done.set(found.utterance, found);
  };
  for (const own of groupBySpeaker(transcribed)) {
    const batcher = new Batcher<Piece>(acoustics.pipeline.byUtterance);
    for await (const [utterance, cepstra] of reader.whole(own))
      align(batcher.add({ utterance, cepstra }));
    align(batcher.finish());
  }
  reader.report(onWarning);
  const failed = transcribed.filter((utterance) => !done.has(utterance)).map(({ id }) => id);
  if (failed.length > 0)
    onWarning?.(
      `the audio does not fit the transcript in ${counted(failed.length, 'utterance')}: ${listSome(failed)}`,
    );
  return transcribed.flatMap((utterance) => done.get(utterance) ?? []);
}
