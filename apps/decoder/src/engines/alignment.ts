import { alignerFromPart, PairAligner } from '@noisy-channel/align';
import { splitTokens } from '@noisy-channel/corpus';
import type { ModelPart } from '@noisy-channel/schema';
import type { Engine } from '../methods.js';

export function createEngine(root: ModelPart): Engine {
  const aligner = new PairAligner(alignerFromPart(root));
  return {
    Align({ source, target }) {
      const { links, score } = aligner.align(splitTokens(source), splitTokens(target));
      return { links: links.map((link) => ({ ...link, confidence: link.confidence ?? 0 })), score };
    },
  };
}
