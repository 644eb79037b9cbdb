import type { Suite } from '../bench.js';
import { againstKaldi, crossValidation, hardships, stages } from './speech/an4.js';
import { largeVocabulary, oneHour } from './speech/librispeech.js';

export const speech: Suite = {
  'speech/kaldi': againstKaldi,
  'speech/stages': stages,
  'speech/cross-validation': crossValidation,
  'speech/hardships': hardships,
  'speech/one-hour': oneHour,
  'speech/large-vocabulary': largeVocabulary,
};
