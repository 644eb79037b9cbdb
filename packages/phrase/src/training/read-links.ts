import { IntList, lineError, type Store, type Stored } from '@noisy-channel/core';
import {
  countSentences,
  pairUp,
  readCorpus,
  sentenceAt,
  shardParallelCorpus,
  type AlignedShard,
  type Corpus,
  type Links,
  type ParallelCorpus,
  type ParallelShard,
  type TextInput,
} from '@noisy-channel/corpus';

const SHARD_TOKENS = { least: 20_000, most: 500_000 };

/** A link is its source position above its target position, so sorting keys sorts links. */
const POSITIONS = 2 ** 15;
const MALFORMED = -1;

/** Joins a corpus with a file of its word links: `i-j`, 0-based, source first, a line for a pair. */
export async function readAlignedShards(
  corpus: ParallelCorpus,
  input: TextInput,
  store: Store,
): Promise<{ shards: Stored<AlignedShard>[]; hash: string }> {
  // Read as text whose words are links, so that each distinct link is parsed once.
  const text = await readCorpus(input, store);
  pairUp(corpus.source, text);
  const keys = new Int32Array(text.vocabulary.size).map((_, id) =>
    parseLink(text.vocabulary.word(id)),
  );
  const shards = shardParallelCorpus(corpus, SHARD_TOKENS).map((stored) => {
    const shard = stored.load();
    return store.put({ ...shard, links: linksOf(shard, text, keys) });
  });
  text.release();
  return { shards, hash: text.hash() };
}

function parseLink(word: string): number {
  const [, source, target] = (/^(\d+)-(\d+)$/.exec(word) ?? []).map(Number);
  return source < POSITIONS && target < POSITIONS ? source * POSITIONS + target : MALFORMED;
}

function linksOf(shard: ParallelShard, text: Corpus, keys: Int32Array): Links {
  const pairs = countSentences(shard.source);
  const lines = text.slice(shard.firstPair, shard.firstPair + pairs);
  const offsets = new Int32Array(pairs + 1);
  const links = new IntList();
  for (let pair = 0; pair < pairs; pair++) {
    const line = sentenceAt(lines, pair);
    const sourceLength = sentenceAt(shard.source, pair).length;
    const targetLength = sentenceAt(shard.target, pair).length;
    for (let at = 0; at < line.length; at++) {
      const key = keys[line[at]];
      if (key === MALFORMED || key >= sourceLength * POSITIONS || key % POSITIONS >= targetLength) {
        const problem = `"${text.vocabulary.word(line[at])}" is not a link in a pair of ${sourceLength} and ${targetLength} words. Links are i-j, counted from 0, source first.`;
        throw lineError(text.name, shard.firstPair + pair + 1, problem);
      }
      line[at] = key;
    }
    line.sort();
    for (let at = 0; at < line.length; at++)
      if (at === 0 || line[at] !== line[at - 1]) links.push(line[at]);
    offsets[pair + 1] = links.length;
  }
  const all = links.toArray();
  return {
    offsets,
    source: new Uint16Array(all.map((key) => key / POSITIONS)),
    target: new Uint16Array(all.map((key) => key % POSITIONS)),
  };
}
