import { readModel, writeModel } from '@noisy-channel/schema';
import type { Provenance } from '../table/table-file.js';
import { TranslationSystem } from './translation-system.js';

export const SYSTEM_KIND = 'translation-system';

/** A system with how it was made. */
export interface SystemRecord extends Provenance {
  system: TranslationSystem;
}

export async function saveSystem(
  path: string,
  { system, options, inputs }: SystemRecord,
): Promise<void> {
  await writeModel(path, { kind: SYSTEM_KIND, options, inputs, root: system.toPart() });
}

export function loadSystemRecord(path: string): SystemRecord {
  const { root, options, inputs } = readModel(path, SYSTEM_KIND);
  return { system: TranslationSystem.fromPart(root), options, inputs };
}

export function loadSystem(path: string): TranslationSystem {
  return loadSystemRecord(path).system;
}
