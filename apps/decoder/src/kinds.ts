import type { ModelPart } from '@noisy-channel/schema';
import type { Engine, Method } from './methods.js';

interface Kind {
  methods: Method[];
  /** Imported on demand, so a thread loads only the algorithms that it runs. */
  load(): Promise<{ createEngine(root: ModelPart): Engine }>;
  /** Adds to a loaded model what its engines on all threads can share. */
  prepare?(root: ModelPart): Promise<ModelPart>;
}

/** The kinds of model file that can be run. */
export const KINDS: Record<string, Kind> = {
  aligner: { methods: ['Align'], load: () => import('./engines/alignment.js') },
  'speech-model': {
    methods: ['Recognize', 'RecognizeStream'],
    load: () => import('./engines/speech.js'),
    prepare: async (root) => (await import('./engines/speech.js')).prepare(root),
  },
  'translation-system': { methods: ['Translate'], load: () => import('./engines/translation.js') },
  'language-model': {
    methods: ['Score', 'Predict', 'Order'],
    load: () => import('./engines/language-model.js'),
  },
  'word-order': { methods: ['Order'], load: () => import('./engines/ordering.js') },
};

export function kindsAnswering(method: Method): string[] {
  return Object.keys(KINDS).filter((kind) => KINDS[kind].methods.includes(method));
}
