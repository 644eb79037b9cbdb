import { NoisyError, type Runner } from '@noisy-channel/core';
import type { TextInput } from '@noisy-channel/corpus';
import type { LanguageModel } from '@noisy-channel/lm';
import { checkWordModel } from './order-model.js';
import { checkWhole } from './search/options.js';

export const METHODS = ['ngram', 'discriminative', 'classes', 'supertags', 'combined'] as const;
export type Method = (typeof METHODS)[number];

export const CLASS_KINDS = ['exchange', 'tree-kernel', 'pos'] as const;
export type ClassKind = (typeof CLASS_KINDS)[number];

export const MAX_EPOCHS = 1000;

export interface OrderTrainingOptions {
  /** The models to train and sum. The default, `combined`, is all that the text allows. */
  methods?: readonly Method[];
  /** The classes of the `classes` method. By default, all that the text allows. */
  classes?: readonly ClassKind[];
  /** Text or CoNLL-U to weigh the models on. Without it, some training sentences are held out. */
  dev?: TextInput;
  /** Whether words are put in lower case, in training and whenever the model looks one up. */
  lowercase?: boolean;
  /** A model for the `ngram` method, in place of one of the training text. */
  languageModel?: LanguageModel;
  /** `xpos`, or a key of the MISC column, under which the words have CCG categories. */
  ccg?: string;
  /** The discriminative model's passes over the text. By default, fewer the longer it is. */
  epochs?: number;
  /** Further passes in which it learns from the beam's mistakes. The default is 0. */
  beamEpochs?: number;
  runner?: Runner;
  onWarning?: (message: string) => void;
}

export function usesMethod(
  { methods = ['combined'] }: OrderTrainingOptions,
  method: Method,
): boolean {
  return methods.includes(method) || methods.includes('combined');
}

export function checkTrainingOptions(options: OrderTrainingOptions): void {
  const { methods, classes, languageModel, epochs, beamEpochs } = options;
  checkChoices('methods', methods, METHODS);
  checkChoices('classes', classes, CLASS_KINDS);
  if (epochs !== undefined) checkWhole('the number of epochs', epochs, 1, MAX_EPOCHS);
  if (beamEpochs !== undefined) checkWhole('the number of beam epochs', beamEpochs, 0, MAX_EPOCHS);
  if (languageModel) checkWordModel(languageModel);
  const needs: [unknown, string, Method][] = [
    [languageModel, 'a language model', 'ngram'],
    [classes, 'a choice of classes', 'classes'],
    [epochs ?? beamEpochs, 'a number of epochs', 'discriminative'],
  ];
  for (const [given, what, method] of needs) {
    if (given === undefined || usesMethod(options, method)) continue;
    throw new NoisyError(
      'bad-option',
      `only the ${method} method takes ${what}. Add it to the methods.`,
    );
  }
}

function checkChoices(
  what: string,
  given: readonly string[] | undefined,
  choices: readonly string[],
): void {
  if (given === undefined || (given.length > 0 && given.every((one) => choices.includes(one))))
    return;
  throw new NoisyError('bad-option', `the ${what} must be one or more of ${choices.join(', ')}.`);
}
