import { writeAtomically } from '@noisy-channel/core';
import { writeText } from '@noisy-channel/corpus';
import { BackoffReader, unigramBackoffs } from '../tables/backoff-reader.js';
import type { WeightedEntries } from '../tables/ngram-batch.js';
import type { Tables } from '../tables/section.js';
import { ngramCountsOf } from '../tables/sizes.js';
import { LineWriter } from './line-writer.js';

/** Other tools skip a comment before `\data\`. */
export const CHARACTERS_NOTE = '# The tokens of this model are characters.';

/**
 * Writes tables as an ARPA file, gzipped if the name ends in `.gz`.
 * @param memory Bytes that it may use besides one section.
 */
export async function writeTables(
  path: string,
  tables: Tables,
  memory: number = Infinity,
): Promise<void> {
  // A plain file takes each chunk before it asks for the next; the compressor does not.
  await (/\.gz$/i.test(path)
    ? writeText(path, formatArpa(tables, memory))
    : writeAtomically(path, passingChunks(tables, memory)));
}

/** Tables as the text of an ARPA file. */
export function* formatArpa(tables: Tables, memory: number = Infinity): Generator<Uint8Array> {
  for (const chunk of passingChunks(tables, memory)) yield Buffer.from(chunk);
}

/** The text in chunks that last until the next. */
function* passingChunks(tables: Tables, memory: number): Generator<string | Uint8Array> {
  const { vocabulary, outlines, sections } = tables;
  const writer = new LineWriter(vocabulary, outlines.length + 1);
  const counts = ngramCountsOf(tables);
  // KenLM loads no model without a section of bigrams.
  if (counts.length === 1) counts.push(0);
  const header = counts.map((count, index) => `ngram ${index + 1}=${count}\n`);
  if (tables.characters) yield `${CHARACTERS_NOTE}\n`;
  yield `\\data\\\n${header.join('')}\n\\1-grams:\n`;
  yield* writer.write([], unigramEntries(tables));
  yield writer.flush();
  for (let depth = 0; depth + 1 < counts.length; depth++) {
    yield `\n\\${depth + 2}-grams:\n`;
    if (counts[depth + 1] === 0) continue;
    const above = outlines.at(depth + 1);
    const reader = above && new BackoffReader(above, vocabulary.size, memory);
    for (const [index, section] of sections.entries()) {
      const { levels, continued } = section.load();
      if (continued && depth === 0) continue;
      const entryBackoffs = reader?.read(index, levels[depth].words) ?? new Float32Array(0);
      yield* writer.write(levels.slice(0, depth + 1), { ...levels[depth], entryBackoffs });
    }
    yield writer.flush();
  }
  yield '\n\\end\\\n';
}

/** The unigrams as the entries of a context without words. */
function unigramEntries(tables: Tables): WeightedEntries {
  const { unigrams } = tables;
  return {
    starts: Int32Array.of(0, unigrams.length),
    words: new Int32Array(unigrams.length).map((_, word) => word),
    logProbabilities: unigrams,
    entryBackoffs: unigramBackoffs(tables),
  };
}
