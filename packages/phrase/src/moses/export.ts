import type { Chunks } from '@noisy-channel/core';
import { readLineBatches } from '@noisy-channel/corpus';
import { arpaText, type LanguageModel } from '@noisy-channel/lm';
import { FeatureKind, type Feature } from '@noisy-channel/schema/phrase/v1/system';
import type { TranslationSystem } from '../system/translation-system.js';
import { ESCAPED_COMMENT, GUESSING_COMMENT, mosesTypeOf } from './configuration.js';
import { escapeWord, ESCAPING_WARNING, spellForMoses } from './escaping.js';
import { writeFolder } from './write-folder.js';
import { MosesTableWriter } from './write-tables.js';

const REORDERING_FILE = 'reordering-table.gz';
const FACTORS = 'input-factor=0 output-factor=0';

/** Writes a moses.ini with its text tables and ARPA files. What Moses cannot do is warned of. */
export async function exportMoses(
  system: TranslationSystem,
  folder: string,
  { onWarning }: { onWarning?: (message: string) => void } = {},
): Promise<void> {
  const spelling = spellForMoses(system.sourceVocabulary, system.targetVocabulary);
  const writers = system.tables.map(({ table }) => new MosesTableWriter(table, spelling));
  const models = system.languageModels.filter(({ overClasses }) => !overClasses);
  const files: [string, Chunks][] = [
    ...writers.map((writer, index): [string, Chunks] => [tableFile(index), writer.phraseTable()]),
    ...models.map(({ model }, index): [string, Chunks] => [
      modelFile(index),
      spelling.escaped ? escapedArpa(model) : arpaText(model),
    ]),
    ['moses.ini', [iniText(system, spelling.escaped)]],
  ];
  if (system.offsets.reordering >= 0) files.unshift([REORDERING_FILE, reorderingText(writers)]);
  await writeFolder(folder, files);
  for (const difference of differences(system, spelling.escaped)) onWarning?.(difference);
}

function differences(system: TranslationSystem, escaped: boolean): string[] {
  const hasClasses = system.languageModels.some(({ overClasses }) => overClasses);
  return [
    hasClasses &&
      'the word-class language model is left out, and its weight goes to the first one. Train with --without class-lm to export a system exactly.',
    system.info.features.some(isOrderModel) && 'the word ordering model is left out.',
    system.guesser && 'Moses copies the unknown words that this system would take apart.',
    system.text &&
      'the system takes raw text, but Moses needs tokens. Make them with noisy corpus tokenize --truecase.',
    escaped && ESCAPING_WARNING,
  ].filter((difference) => typeof difference === 'string');
}

function isOrderModel({ kind }: Feature): boolean {
  return kind === FeatureKind.FEATURE_KIND_WORD_ORDER;
}

function tableFile(index: number): string {
  return `phrase-table${index > 0 ? index : ''}.gz`;
}

function modelFile(index: number): string {
  return `lm${index > 0 ? index : ''}.arpa.gz`;
}

function* reorderingText(writers: readonly MosesTableWriter[]): Generator<string> {
  for (const writer of writers) yield* writer.reorderingTable();
}

async function* escapedArpa(model: LanguageModel): AsyncGenerator<string> {
  const open = function* (): Generator<Uint8Array> {
    for (const chunk of arpaText(model)) yield Buffer.from(chunk);
  };
  const escapeToken = (token: string): string =>
    /^<(s|\/s|unk)>$/.test(token) ? token : escapeWord(token);
  for await (const lines of readLineBatches({ name: 'the language model', open })) {
    yield `${lines.join('\n').replace(/[^ \t\n]+/g, escapeToken)}\n`;
  }
}

function iniText(system: TranslationSystem, escaped: boolean): string {
  const features = withoutClassModels(system.info.features.filter((one) => !isOrderModel(one)));
  return [
    '# Paths are relative to this file, so run Moses in its folder.',
    ...(escaped ? [ESCAPED_COMMENT] : []),
    ...(system.guesser ? [GUESSING_COMMENT] : []),
    '\n[input-factors]\n0\n\n[mapping]',
    ...system.tables.map((_, index) => `${index} T ${index}`),
    `\n[distortion-limit]\n${system.distortionLimit}\n\n[feature]`,
    ...features.map((feature, at) => {
      const index = features.slice(0, at).filter(({ kind }) => kind === feature.kind).length;
      return `${mosesTypeOf(feature.kind)} name=${feature.name}${argumentsOf(feature, index)}`;
    }),
    '\n[weight]',
    ...features.map(({ name, weights }) => `${name}= ${weights.join(' ')}`),
    '',
  ].join('\n');
}

/** moses2 fails on an unknown word when a language model reads a second factor. */
function withoutClassModels(features: readonly Feature[]): Feature[] {
  const kept = features.filter(({ overClasses }) => !overClasses);
  const lost = features.reduce(
    (sum, { overClasses, weights }) => sum + (overClasses ? weights[0] : 0),
    0,
  );
  const heir = kept.find(({ kind }) => kind === FeatureKind.FEATURE_KIND_LANGUAGE_MODEL);
  return kept.map((feature) =>
    feature === heir ? { ...heir, weights: [heir.weights[0] + lost] } : feature,
  );
}

function argumentsOf({ kind, weights, tableLimit }: Feature, index: number): string {
  const size = `num-features=${weights.length}`;
  switch (kind) {
    case FeatureKind.FEATURE_KIND_TABLE:
      return ` ${size} path=${tableFile(index)} ${FACTORS} table-limit=${tableLimit}`;
    case FeatureKind.FEATURE_KIND_REORDERING:
      return ` ${size} type=wbe-msd-bidirectional-fe-allff ${FACTORS} path=${REORDERING_FILE}`;
    case FeatureKind.FEATURE_KIND_LANGUAGE_MODEL:
      return ` factor=0 path=${modelFile(index)}`;
    default:
      return '';
  }
}
