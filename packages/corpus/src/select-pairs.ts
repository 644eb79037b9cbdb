import type { Store } from '@noisy-channel/core';
import { Corpus } from './corpus.js';
import type { ParallelCorpus } from './parallel-corpus.js';
import { cutShards } from './shards.js';
import { NO_WORD, Vocabulary } from './vocabulary.js';

const BLOCK_TOKENS = { least: 2 ** 18, most: 2 ** 18 };

/** The pairs that `keep` accepts, as corpora with vocabularies of their own. */
export function selectPairs(
  { source, target }: ParallelCorpus,
  keep: (pair: number) => boolean,
  store: Store,
): ParallelCorpus {
  return {
    source: selectSentences(source, keep, store),
    target: selectSentences(target, keep, store),
  };
}

function selectSentences(corpus: Corpus, keep: (index: number) => boolean, store: Store): Corpus {
  const { lengths, vocabulary } = corpus;
  const selected = new Corpus(corpus.name, new Vocabulary(), store);
  const newIds = new Int32Array(vocabulary.size).fill(NO_WORD);
  for (const { start, end } of cutShards(lengths.length, (at) => lengths[at] + 1, BLOCK_TOKENS)) {
    const { tokens, offsets } = corpus.slice(start, end);
    const keptOffsets = [0];
    let length = 0;
    for (let index = start; index < end; index++) {
      if (!keep(index)) continue;
      for (let at = offsets[index - start]; at < offsets[index - start + 1]; at++) {
        const id = tokens[at];
        if (newIds[id] === NO_WORD) newIds[id] = selected.vocabulary.add(vocabulary.word(id));
        tokens[length++] = newIds[id];
      }
      keptOffsets.push(length);
    }
    selected.append({ tokens: tokens.slice(0, length), offsets: Int32Array.from(keptOffsets) });
  }
  return selected;
}
