import { toSentences, type AlignedShard, type ParallelCorpus } from '@noisy-channel/corpus';
import type { DevPair } from '@noisy-channel/phrase';

/** The entries that fit in a phrase. The others, but for blank rows, are reported. */
export function usableEntries(
  entries: readonly DevPair[],
  maxLength: number,
  onWarning?: (message: string) => void,
): DevPair[] {
  const filled = entries.filter((entry) => entry.source.length + entry.target.length > 0);
  const kept = filled.filter((entry) =>
    [entry.source, entry.target].every(({ length }) => length > 0 && length <= maxLength),
  );
  if (kept.length < filled.length) {
    const skipped = `skipped ${filled.length - kept.length} of ${filled.length} dictionary entries`;
    onWarning?.(`${skipped}: each side needs from 1 to ${maxLength} tokens.`);
  }
  return kept;
}

/**
 * A dictionary as sentence pairs in which every word is linked to every other, so that each gives
 * just itself as a phrase pair. Its words join the corpus's vocabularies.
 */
export function dictionaryShard(
  entries: readonly DevPair[],
  { source, target }: ParallelCorpus,
): AlignedShard {
  // Twice, so that no entry is pruned or doubted as a pair seen once.
  const pairs = [...entries, ...entries];
  const linked = (side: 0 | 1): ReturnType<typeof toSentences> =>
    toSentences(
      pairs.map((entry) =>
        entry.source.flatMap((_, from) => entry.target.map((_, to) => [from, to][side])),
      ),
    );
  const [from, to] = [linked(0), linked(1)];
  return {
    firstPair: source.sentenceCount,
    source: toSentences(
      pairs.map((entry) => entry.source.map((word) => source.vocabulary.add(word))),
    ),
    target: toSentences(
      pairs.map((entry) => entry.target.map((word) => target.vocabulary.add(word))),
    ),
    links: {
      offsets: from.offsets,
      source: new Uint16Array(from.tokens),
      target: new Uint16Array(to.tokens),
    },
  };
}
