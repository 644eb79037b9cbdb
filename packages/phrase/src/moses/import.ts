import { createHash } from 'node:crypto';
import { closeSync, createReadStream, openSync, readSync } from 'node:fs';
import { fileError, NoisyError } from '@noisy-channel/core';
import { readLineBatches, Vocabulary, type TextSource } from '@noisy-channel/corpus';
import { readArpa, type LanguageModel } from '@noisy-channel/lm';
import { FeatureKind, type Feature } from '@noisy-channel/schema/phrase/v1/system';
import { basicFeatures, makeFeature } from '../system/features.js';
import type { SystemRecord } from '../system/system-file.js';
import { TranslationSystem } from '../system/translation-system.js';
import type { PhraseTable } from '../table/phrase-table.js';
import { REORDERING_COLUMNS } from '../table/table-arrays.js';
import type { Vocabularies } from '../table/table-file.js';
import { readConfiguration, type MosesFeature } from './configuration.js';
import { unescapeText, wordsOf } from './escaping.js';
import { readMosesReordering, readMosesTable } from './read-tables.js';

const KENLM_BINARY = 'mmap lm ';

/** Reads a Moses system: a moses.ini with its text tables and ARPA files. */
export async function importMoses(path: string): Promise<SystemRecord> {
  const { features, distortionLimit, escaped, guessesWords } = await readConfiguration(path);
  const inputs: Record<string, string> = {};
  // First, so that a missing file is found before any long read.
  for (const feature of features)
    if (feature.path) inputs[feature.name] = await hashFile(feature.path);
  const models: LanguageModel[] = [];
  for (const { path } of ofKind(features, FeatureKind.FEATURE_KIND_LANGUAGE_MODEL)) {
    refuseBinary(path);
    models.push(await readArpa(escaped ? unescaped(path) : path));
  }
  const words = { sourceVocabulary: new Vocabulary(), targetVocabulary: new Vocabulary() };
  const tables = await readTables(features, words);
  const respell = (vocabulary: Vocabulary): Vocabulary =>
    escaped ? unescapeVocabulary(vocabulary, path) : vocabulary;
  const system = TranslationSystem.create({
    sourceVocabulary: respell(words.sourceVocabulary),
    targetVocabulary: respell(words.targetVocabulary),
    tables: tables.map((table) => ({ table })),
    languageModels: models.map((model) => ({ model })),
    features: withBasicFeatures(features),
    distortionLimit,
    guessesWords,
  });
  return { system, options: { importedFrom: 'moses', tokenized: true }, inputs };
}

function ofKind(features: readonly MosesFeature[], kind: FeatureKind): MosesFeature[] {
  return features.filter((feature) => feature.kind === kind);
}

async function readTables(
  features: readonly MosesFeature[],
  words: Vocabularies,
): Promise<PhraseTable[]> {
  const reordering = ofKind(features, FeatureKind.FEATURE_KIND_REORDERING).at(0);
  const reorderingColumns = reordering ? REORDERING_COLUMNS : 0;
  const tables: PhraseTable[] = [];
  for (const { path, weights } of ofKind(features, FeatureKind.FEATURE_KIND_TABLE)) {
    tables.push(
      await readMosesTable(path, words, { scoreColumns: weights.length, reorderingColumns }),
    );
  }
  if (reordering) await readMosesReordering(reordering.path, words, tables);
  return tables;
}

/** A basic feature that the file leaves out weighs nothing. */
function withBasicFeatures(given: readonly MosesFeature[]): Feature[] {
  const missing = basicFeatures().filter(({ kind }) => ofKind(given, kind).length === 0);
  return [
    ...given.map(({ kind, name, weights, tableLimit }) => ({
      ...makeFeature(kind, name, weights),
      tableLimit: kind === FeatureKind.FEATURE_KIND_TABLE ? tableLimit : 0,
    })),
    ...missing.map((feature) => ({ ...feature, weights: [0] })),
  ];
}

function unescapeVocabulary(vocabulary: Vocabulary, path: string): Vocabulary {
  const plain = new Vocabulary(wordsOf(vocabulary).map(unescapeText));
  if (plain.size === vocabulary.size) return plain;
  const problem = `${path} says that its words are escaped, but its tables have some both ways.`;
  throw new NoisyError('bad-input', `${problem} Escape | [ ] < > in all of them.`);
}

function unescaped(path: string): TextSource {
  return {
    name: path,
    async *open(): AsyncGenerator<Uint8Array> {
      for await (const lines of readLineBatches(path)) {
        yield Buffer.from(unescapeText(`${lines.join('\n')}\n`));
      }
    },
  };
}

function refuseBinary(path: string): void {
  const start = Buffer.alloc(KENLM_BINARY.length);
  const descriptor = openSync(path, 'r');
  readSync(descriptor, start);
  closeSync(descriptor);
  if (start.toString() !== KENLM_BINARY) return;
  const problem = `${path} is a binary KenLM file, which is not supported.`;
  throw new NoisyError('bad-input', `${problem} Name the ARPA file that it was built from.`);
}

async function hashFile(path: string): Promise<string> {
  const hash = createHash('sha256');
  try {
    for await (const chunk of createReadStream(path)) hash.update(chunk as Buffer);
  } catch (error) {
    throw fileError('read', path, error);
  }
  return hash.digest('hex');
}
