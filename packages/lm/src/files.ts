import { statSync } from 'node:fs';
import type { TextInput } from '@noisy-channel/corpus';
import { isModelFile, readModel, writeModel, type Model } from '@noisy-channel/schema';
import { readArpa } from './arpa/read-arpa.js';
import { formatArpa, writeTables } from './arpa/write-arpa.js';
import { checkOption } from './check-option.js';
import { LanguageModel } from './model/language-model.js';
import { unpack } from './model/unpack.js';
import { asTables } from './tables/outline.js';

/** The kind of a model file that holds a language model. */
export const LANGUAGE_MODEL = 'language-model';

/** What a model file's header says of where the model came from. */
export type Provenance = Pick<Model, 'options' | 'inputs'>;

const headers: WeakMap<LanguageModel, Provenance> = new WeakMap();

export function isArpaPath(path: string): boolean {
  return /\.arpa(\.gz)?$/i.test(path);
}

export function checkCompactPath(path: string): void {
  checkOption(
    !isArpaPath(path),
    `an ARPA file cannot be compact. Give ${path} another ending, such as .noisy.`,
  );
}

/** Loads a model file or an ARPA file, whatever its name. A source or a pipe must give ARPA. */
export async function loadLanguageModel(input: TextInput): Promise<LanguageModel> {
  // Looking at the start of a pipe would use it up.
  const isFile = typeof input === 'string' && statSync(input, { throwIfNoEntry: false })?.isFile();
  if (!isFile || !isModelFile(input)) return readArpa(input);
  const { root, options, inputs } = readModel(input, LANGUAGE_MODEL);
  const model = LanguageModel.fromPart(root);
  headers.set(model, { options, inputs });
  return model;
}

/** What the header of a loaded model's file said; of any other model, just its order. */
export function provenanceOf(model: LanguageModel): Provenance {
  return headers.get(model) ?? { options: { order: model.order }, inputs: {} };
}

/** A model as the text of an ARPA file. */
export function* arpaText(model: LanguageModel): Generator<string | Uint8Array> {
  yield* formatArpa(asTables(unpack(model)));
}

/** Writes an ARPA file, gzipped if the name ends in `.gz`. */
export async function writeArpa(path: string, model: LanguageModel): Promise<void> {
  await writeTables(path, asTables(unpack(model)));
}

/** Writes ARPA if the name ends in `.arpa` or `.arpa.gz`, and otherwise a model file. */
export async function saveLanguageModel(
  path: string,
  model: LanguageModel,
  provenance: Provenance = provenanceOf(model),
): Promise<void> {
  if (isArpaPath(path)) return writeArpa(path, model);
  return writeModel(path, { kind: LANGUAGE_MODEL, ...provenance, root: model.toPart() });
}
