import { share } from '@noisy-channel/core';
import { isModelFile, readModel } from '@noisy-channel/schema';
import type { SharedModel } from './engine-cache.js';
import { KINDS } from './kinds.js';

/** Loads a model file of one of the given kinds, or an ARPA file where language models are wanted. */
export async function loadModel(
  id: number,
  path: string,
  kinds: string[] = Object.keys(KINDS),
): Promise<SharedModel> {
  if (kinds.includes('language-model') && /\.arpa(\.gz)?$/i.test(path) && !isModelFile(path)) {
    const { readArpa } = await import('@noisy-channel/lm');
    return { id, kind: 'language-model', root: share((await readArpa(path)).toPart()) };
  }
  const { kind, root } = readModel(path, ...kinds);
  return { id, kind, root: (await KINDS[kind].prepare?.(root)) ?? root };
}
