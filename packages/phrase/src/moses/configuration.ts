import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { NoisyError } from '@noisy-channel/core';
import { FeatureKind } from '@noisy-channel/schema/phrase/v1/system';
import { DEFAULT_TABLE_LIMIT, NO_DISTORTION_LIMIT } from '../system/features.js';
import { REORDERING_COLUMNS } from '../table/table-arrays.js';
import { readIni, type Ini, type IniLine } from './ini.js';

/** The comment by which a folder that we wrote says that its words were escaped on the way out. */
export const ESCAPED_COMMENT = '# Words have | [ ] < > escaped, and so must the input.';

/** The comment by which it asks for a word guesser, which Moses lacks, to be learned again. */
export const GUESSING_COMMENT = '# Noisy Channel takes unknown words apart; Moses copies them.';

export interface MosesFeature {
  kind: FeatureKind;
  name: string;
  weights: number[];
  /** Empty for a feature without a file. */
  path: string;
  tableLimit: number;
}

export interface MosesConfiguration {
  features: MosesFeature[];
  distortionLimit: number;
  escaped: boolean;
  guessesWords: boolean;
}

/** What an argument's value must match. Arguments that are not listed are refused. */
type Arguments = Record<string, RegExp>;

const [ANY, ZERO, COUNT] = [/./, /^0$/, /^\d{1,9}$/];
const COMMON: Arguments = { name: ANY, tuneable: ANY, verbosity: ANY, 'num-features': /^1$/ };
const FACTORS: Arguments = { path: ANY, 'input-factor': ZERO, 'output-factor': ZERO };
const LM: Arguments = { path: ANY, factor: ZERO, order: COUNT, 'oov-feature': /^(0|false)$/i };

const SUPPORTED: [type: string, kind: FeatureKind, Arguments][] = [
  ['WordPenalty', FeatureKind.FEATURE_KIND_WORD_PENALTY, {}],
  ['PhrasePenalty', FeatureKind.FEATURE_KIND_PHRASE_PENALTY, {}],
  ['UnknownWordPenalty', FeatureKind.FEATURE_KIND_UNKNOWN_WORD_PENALTY, {}],
  ['Distortion', FeatureKind.FEATURE_KIND_DISTORTION, {}],
  [
    'PhraseDictionaryMemory',
    FeatureKind.FEATURE_KIND_TABLE,
    { ...FACTORS, 'num-features': /^[1-9]\d{0,2}$/, 'table-limit': COUNT },
  ],
  [
    'LexicalReordering',
    FeatureKind.FEATURE_KIND_REORDERING,
    { ...FACTORS, 'num-features': /^6$/, type: /^(wbe-|phrase-)?msd-bidirectional-fe(-allff)?$/i },
  ],
  ['KENLM', FeatureKind.FEATURE_KIND_LANGUAGE_MODEL, { ...LM, lazyken: ANY, load: ANY }],
  ['SRILM', FeatureKind.FEATURE_KIND_LANGUAGE_MODEL, LM],
];

const REPEATABLE = [FeatureKind.FEATURE_KIND_TABLE, FeatureKind.FEATURE_KIND_LANGUAGE_MODEL];

const MODEL_SECTIONS = ['input-factors', 'mapping', 'distortion-limit', 'feature', 'weight'];

/** These steer Moses' own search or logging, and say nothing of the model. */
const RUN_SECTIONS =
  /^(threads|v|verbose|s|stack|beam-threshold|search-algorithm|cube-pruning-.*|n-best-.*)$/;

/** Reads a moses.ini. Whatever would make Moses score differently from us is refused by name. */
export async function readConfiguration(path: string): Promise<MosesConfiguration> {
  const ini = await readIni(path);
  checkSections(ini);
  const features: MosesFeature[] = [];
  const weights = readWeights(linesOf(ini, 'weight'));
  for (const line of linesOf(ini, 'feature')) {
    features.push(readFeature(line, features, weights, dirname(path)));
  }
  for (const [name, { line }] of weights) {
    if (features.some((feature) => feature.name.toLowerCase() === name)) continue;
    throw line.error(
      `a weight for ${line.tokens[0].split('=')[0]}, which [feature] does not have.`,
    );
  }
  const tables = features.filter(({ kind }) => kind === FeatureKind.FEATURE_KIND_TABLE).length;
  if (tables === 0) {
    throw new NoisyError('bad-input', `${path} has no PhraseDictionaryMemory under [feature].`);
  }
  checkMapping(path, linesOf(ini, 'mapping'), tables);
  const distortionLimit = readDistortionLimit(linesOf(ini, 'distortion-limit'));
  const [escaped, guessesWords] = [ESCAPED_COMMENT, GUESSING_COMMENT].map((comment) =>
    ini.comments.includes(comment),
  );
  return { features, distortionLimit, escaped, guessesWords };
}

export function mosesTypeOf(kind: FeatureKind): string {
  return SUPPORTED.filter((feature) => feature[1] === kind)[0][0];
}

function linesOf(ini: Ini, section: string): IniLine[] {
  return ini.sections.get(section)?.lines ?? [];
}

function checkSections(ini: Ini): void {
  for (const [name, { header }] of ini.sections) {
    if (MODEL_SECTIONS.includes(name) || RUN_SECTIONS.test(name)) continue;
    throw header.error(`[${name}] is not supported. Remove it if the system can do without.`);
  }
  const factor = linesOf(ini, 'input-factors').find(({ tokens }) => tokens.join() !== '0');
  if (factor) throw factor.error('input factors other than 0 are not supported.');
}

/** Keeps every total finite. */
const MAX_WEIGHT = 1e6;

type Weights = Map<string, { line: IniLine; values: number[] }>;

function readWeights(lines: IniLine[]): Weights {
  const weights: Weights = new Map();
  for (const line of lines) {
    const [name, ...rest] = line.tokens.join(' ').split('=');
    const values = rest.join('=').split(' ').map(Number);
    if (!rest[0] || !values.every((value) => Math.abs(value) <= MAX_WEIGHT)) {
      throw line.error(
        `a weight must read "Name= number ...", with numbers within ±${MAX_WEIGHT}.`,
      );
    }
    const earlier = weights.get(name.toLowerCase())?.values ?? [];
    weights.set(name.toLowerCase(), { line, values: [...earlier, ...values] });
  }
  return weights;
}

function readFeature(
  line: IniLine,
  earlier: MosesFeature[],
  allWeights: Weights,
  folder: string,
): MosesFeature {
  const found = SUPPORTED.find(([type]) => type.toLowerCase() === line.tokens[0].toLowerCase());
  if (!found) {
    const types = SUPPORTED.map(([type]) => type).join(', ');
    throw line.error(`the feature ${line.tokens[0]} is not supported. These are: ${types}.`);
  }
  const [type, kind, allowed] = found;
  const given = readArguments(line, type, { ...COMMON, ...allowed });
  const siblings = earlier.filter((feature) => feature.kind === kind).length;
  if (siblings > 0 && !REPEATABLE.includes(kind)) {
    throw line.error(`a second ${type} is not supported.`);
  }
  const name = given.get('name') ?? `${type}${siblings}`;
  if (earlier.some((feature) => feature.name.toLowerCase() === name.toLowerCase())) {
    throw line.error(`two features are called ${name}. Rename one.`);
  }
  const unknownWords = kind === FeatureKind.FEATURE_KIND_UNKNOWN_WORD_PENALTY;
  const weights = allWeights.get(name.toLowerCase())?.values ?? (unknownWords ? [1] : []);
  const usual = kind === FeatureKind.FEATURE_KIND_REORDERING ? REORDERING_COLUMNS : 1;
  const size = Number(given.get('num-features') ?? usual);
  if (weights.length !== size) {
    throw line.error(
      `${name} has ${size} scores, but [weight] gives it ${weights.length} weights.`,
    );
  }
  const path = 'path' in allowed ? findFile(line, folder, given.get('path')) : '';
  return {
    kind,
    name,
    weights,
    path,
    tableLimit: Number(given.get('table-limit') ?? DEFAULT_TABLE_LIMIT),
  };
}

function readArguments(line: IniLine, type: string, allowed: Arguments): Map<string, string> {
  const given = new Map<string, string>();
  for (const token of line.tokens.slice(1)) {
    const [written, ...rest] = token.split('=');
    const [key, value] = [written.toLowerCase(), rest.join('=')];
    if (!Object.hasOwn(allowed, key) || !allowed[key].test(value)) {
      throw line.error(`${token} is not supported for ${type}.`);
    }
    given.set(key, value);
  }
  return given;
}

/** Like Moses, takes the gzipped file if only that exists. */
function findFile(line: IniLine, folder: string, written: string | undefined): string {
  if (written === undefined) throw line.error(`${line.tokens[0]} needs path=FILE.`);
  const path = resolve(folder, written);
  return !existsSync(path) && existsSync(`${path}.gz`) ? `${path}.gz` : path;
}

/** Each table must be a decoding path of its own: "0 T 0", "1 T 1" and so on. */
function checkMapping(path: string, lines: IniLine[], tables: number): void {
  const [paths, used] = [new Set<string>(), new Set<string>()];
  for (const line of lines) {
    const step = /^(?:(\d+) )?T (\d+)$/i.exec(line.tokens.join(' '));
    const [, decodingPath = '0', table = ''] = step ?? [];
    if (!step || paths.has(decodingPath) || used.has(table) || Number(table) >= tables) {
      throw line.error(
        `the mapping "${line.tokens.join(' ')}" is not supported. Give each table a path of its own, as in "0 T 0" and "1 T 1".`,
      );
    }
    paths.add(decodingPath);
    used.add(table);
  }
  if (Math.max(used.size, 1) === tables) return;
  throw new NoisyError(
    'bad-input',
    `${path} has ${tables} tables, but [mapping] uses ${used.size}.`,
  );
}

function readDistortionLimit(lines: IniLine[]): number {
  if (lines.length === 0) return NO_DISTORTION_LIMIT;
  const text = lines.flatMap(({ tokens }) => tokens).join(' ');
  if (/^-?\d{1,9}$/.test(text)) return Math.max(Number(text), NO_DISTORTION_LIMIT);
  throw lines[0].error('the distortion limit must be one whole number; -1 means none.');
}
