import type { Job } from '@noisy-channel/core';
import { NO_WORD } from '@noisy-channel/corpus';
import { prune } from '@noisy-channel/decode';
import type { PlacedPhone } from '../../align/phone-spans.js';
import type { ContextTree } from '../../model/context-tree.js';
import { positionOf, triphoneOf } from '../../model/phones.js';
import { speechModelFromPart } from '../../model/speech-model.js';
import type { RecognizerData } from '../../recognize/decoder.js';
import { SILENCE_ENTRY } from '../../search/entries.js';
import { FirstPass } from '../../search/first-pass.js';
import { rowsOf, spansOf, UNALIGNED, type Shard } from '../shard.js';
import { TrainingLatticeBuilder, type TrainingLattice } from './lattice.js';

const BEAM = 170;
const MOST_ACTIVE = 600;

function phonesOf(alignment: Int32Array, tree: ContextTree): PlacedPhone[] {
  const phones: PlacedPhone[] = [];
  alignment.forEach((state, frame) => {
    if (positionOf(state) === 0 && state !== alignment[frame - 1]) {
      const states = [0, 1, 2].map((position) => tree.stateOf(triphoneOf(state), position));
      phones.push({ states, start: frame, end: frame });
    }
    phones[phones.length - 1].end++;
  });
  return phones;
}

/** Recognises the training speech, to find what it could be mistaken for. */
export const latticeJob: Job<{
  shard: Shard;
  parameters: { recognizer: RecognizerData };
  output: TrainingLattice;
}> = {
  name: 'asr/lattices',
  label: () => 'lattices',
  map(shard, { recognizer }) {
    if (shard.isCopy) return {};
    const { network } = recognizer;
    const { acoustics, languageModel: lm, lmWeight } = speechModelFromPart(recognizer);
    const pass = new FirstPass(acoustics, network, lm);
    const { history } = pass;
    const unigram = (word: number): number =>
      lmWeight * Math.LN10 * lm.score(lm.emptyState, word === NO_WORD ? lm.unknownWord : word);
    const builder = new TrainingLatticeBuilder();
    for (const span of spansOf(shard)) {
      const alignment = shard.alignment.subarray(span.start, span.end);
      if (alignment[0] === UNALIGNED) continue;
      pass.begin({
        lmWeight,
        wordPenalty: 0,
        beam: BEAM,
        maxActive: MOST_ACTIVE,
        contextLength: 0,
        rivals: true,
      });
      pass.advance(rowsOf(shard.features, span));
      const rivals = prune(pass.finish(), BEAM);
      const words = shard.transcripts[span.utterance];
      const reference = {
        weight: words.reduce((sum, word) => sum + unigram(lm.vocabulary.idOf(word)), 0),
        phones: phonesOf(alignment, acoustics.tree),
      };
      builder.add(span.start, reference, rivals, (edge) => {
        const entry = history.entryOf(rivals.labels[edge]);
        return {
          weight: entry > SILENCE_ENTRY ? unigram(network.lmWords[entry]) : 0,
          phones: history.phonesOf(rivals.labels[edge]),
        };
      });
    }
    return { output: builder.finish() };
  },
};
