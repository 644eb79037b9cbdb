import { createHash } from 'node:crypto';
import { Runner } from '@noisy-channel/core';
import type { TextInput } from '@noisy-channel/corpus';
import type { TrainedOrderModel } from './files.js';
import { Lexicon } from './lexicon.js';
import { ComponentTrainer } from './train-components.js';
import { checkTrainingOptions, type OrderTrainingOptions } from './train-options.js';
import { readDevSentences, readTrainingText } from './training-text.js';
import { tuneOrderModel } from './tune.js';

/** Trains a word ordering model on tokenised text or on CoNLL-U. */
export async function trainOrderModel(
  input: TextInput,
  options: OrderTrainingOptions = {},
): Promise<TrainedOrderModel> {
  checkTrainingOptions(options);
  const { runner = new Runner() } = options;
  try {
    return await train(input, options, runner);
  } finally {
    if (runner !== options.runner) await runner.close();
  }
}

async function train(
  input: TextInput,
  options: OrderTrainingOptions,
  runner: Runner,
): Promise<TrainedOrderModel> {
  const { methods = ['combined'], lowercase = false, ccg } = options;
  const dev = options.dev === undefined ? undefined : await readDevSentences(options.dev);
  const isAlone = methods.length === 1 && (methods[0] === 'ngram' || methods[0] === 'supertags');
  const text = await readTrainingText(input, runner.store, {
    lowercase,
    ccg,
    holdOut: !dev && !isAlone,
  });
  const { words, treebank } = text;
  const lexicon = Lexicon.learn(words.vocabulary, words.wordCounts, [
    ...(treebank?.tags.keys() ?? []),
  ]);
  const components = await new ComponentTrainer(text, lexicon, options, runner).train();
  words.release();
  treebank?.text.release();

  const sentences = dev ?? text.heldOut;
  if (sentences.length === 0 && !isAlone) {
    options.onWarning?.(
      'the text is too short to hold some out, so the models keep default weights. Name a dev text.',
    );
  }
  const model = await tuneOrderModel(
    { lowercase, lexicon: lexicon.toPart(), components },
    sentences,
    runner,
  );
  const given = Object.entries({
    classes: options.classes?.join(),
    ccg,
    epochs: options.epochs,
    beamEpochs: options.beamEpochs,
  });
  return {
    model,
    options: {
      methods: methods.join(),
      lowercase,
      ...Object.fromEntries(
        given.flatMap(([name, value]) => (value === undefined ? [] : [[name, value]])),
      ),
    },
    inputs: {
      text: words.hash(),
      ...(treebank && { supertags: treebank.text.hash() }),
      ...(dev && { dev: createHash('sha256').update(JSON.stringify(dev)).digest('hex') }),
    },
  };
}
