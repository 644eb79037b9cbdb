import { statSync } from 'node:fs';
import { writeText, type TextInput } from '@noisy-channel/corpus';
import { isModelFile, readModel, writeModel, type Model } from '@noisy-channel/schema';
import { readArpa } from './arpa/read-arpa.js';
import { formatArpa } from './arpa/write-arpa.js';
import { LanguageModel } from './model/language-model.js';
import { unpack } from './model/unpack.js';
import { asTables } from './tables/outline.js';

/** The kind of a model file that holds a language model. */
export const LANGUAGE_MODEL = 'language-model';

/** What a model file's header says of where the model came from. */
export type Provenance = Pick<Model, 'options' | 'inputs'>;

export function isArpaPath(path: string): boolean {
  return /\.arpa(\.gz)?$/i.test(path);
}

/** Loads a model file or an ARPA file, whatever its name. A source or a pipe must give ARPA. */
export async function loadLanguageModel(input: TextInput): Promise<LanguageModel> {
  // Looking at the start of a pipe would use it up.
  const isFile = typeof input === 'string' && statSync(input, { throwIfNoEntry: false })?.isFile();
  if (!isFile || !isModelFile(input)) return readArpa(input);
  return LanguageModel.fromPart(readModel(input, LANGUAGE_MODEL).root);
}

/** Writes an ARPA file, gzipped if the name ends in `.gz`. */
export async function writeArpa(path: string, model: LanguageModel): Promise<void> {
  await writeText(path, formatArpa(asTables(unpack(model))));
}

/** Writes ARPA if the name ends in `.arpa` or `.arpa.gz`, and otherwise a model file. */
export async function saveLanguageModel(
  path: string,
  model: LanguageModel,
  provenance: Provenance = { options: { order: model.order }, inputs: {} },
): Promise<void> {
  if (isArpaPath(path)) return writeArpa(path, model);
  return writeModel(path, { kind: LANGUAGE_MODEL, ...provenance, root: model.toPart() });
}
