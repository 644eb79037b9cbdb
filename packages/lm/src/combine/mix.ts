import { NO_WORD, Vocabulary, type TextInput } from '@noisy-channel/corpus';
import { checkOption } from '../check-option.js';
import type { LanguageModel } from '../model/language-model.js';
import { toModel } from '../model/pack.js';
import { listNgrams } from '../model/unpack.js';
import { asTables } from '../tables/outline.js';
import type { WholeTables } from '../tables/section.js';
import type { NgramBatch } from '../tables/ngram-batch.js';
import { TableBuilder } from '../tables/table-builder.js';
import { BEGIN, copyWord, IMPOSSIBLE, modelVocabulary } from '../words.js';
import { fitMixtureWeights } from './mix-weights.js';
import { fromLog, normalise } from './normalise.js';

/** Give one of the two. */
export interface MixOptions {
  /** A text to fit the weights on. */
  heldout?: TextInput;
  /** One for each model. They are scaled to sum to 1. */
  weights?: readonly number[];
}

/**
 * Interpolates models linearly into one, as SRILM does: every n-gram of any model gets the weighted
 * mean of the models' probabilities, and new back-off weights make each distribution sum to 1.
 */
export async function mixLanguageModels(
  models: readonly LanguageModel[],
  options: MixOptions,
): Promise<{ model: LanguageModel; weights: number[] }> {
  checkMixOptions(models.length, options);
  checkOption(
    models.every(({ characters }) => characters === models[0].characters),
    'a model of characters cannot be mixed with one of words.',
  );
  const vocabulary = allWords(models);
  const { heldout, weights: given = [] } = options;
  const total = given.reduce((sum, weight) => sum + weight, 0);
  const weights =
    heldout === undefined
      ? given.map((weight) => weight / total)
      : await fitMixtureWeights(models, vocabulary, heldout);
  const components = models.map((model, index) => new Component(model, weights[index], vocabulary));
  return { model: toModel(asTables(mixTables(components, vocabulary))), weights };
}

export function checkMixOptions(models: number, { heldout, weights }: MixOptions): void {
  checkOption(models >= 2, 'a mixture needs at least two models.');
  checkOption(
    (heldout === undefined) !== (weights === undefined),
    'a mixture needs either --heldout text to fit its weights on, or --weights.',
  );
  if (weights === undefined) return;
  checkOption(
    weights.length === models &&
      weights.every((weight) => weight >= 0 && weight < Infinity) &&
      weights.some(Boolean),
    `give ${models} weights, one for each model: none negative, and not all 0.`,
  );
}

function allWords(models: readonly LanguageModel[]): Vocabulary {
  const words = new Vocabulary();
  for (const { vocabulary } of models) {
    for (let id = 0; id < vocabulary.size; id++) copyWord(vocabulary, id, words);
  }
  return modelVocabulary(words);
}

/** One of the models, asked in the mixture's word ids. */
class Component {
  /** Whether the model itself has the n-gram that was asked for last. */
  hasNgram: boolean = false;
  readonly toMixture: Int32Array;
  private readonly fromMixture: Int32Array;
  /** The last context's words and the state before each: the next one mostly starts alike. */
  private readonly context: number[] = [];
  private readonly states: number[];

  constructor(
    readonly model: LanguageModel,
    private readonly weight: number,
    vocabulary: Vocabulary,
  ) {
    this.toMixture = model.vocabulary.idsIn(vocabulary);
    this.fromMixture = vocabulary.idsIn(model.vocabulary);
    this.states = [model.emptyState];
  }

  /** Its weighted probability for an n-gram. A word that only other models know has none. */
  share(words: Int32Array, from: number, length: number): number {
    const { model, fromMixture, context, states } = this;
    let known = true;
    let same = true;
    for (let at = 0; at < length - 1; at++) {
      const word = fromMixture[words[from + at]];
      known &&= word !== NO_WORD;
      if ((same &&= context[at] === word)) continue;
      model.score(states[at], word === NO_WORD ? model.unknownWord : word);
      context[at] = word;
      states[at + 1] = model.nextState;
    }
    const word = fromMixture[words[from + length - 1]];
    this.hasNgram = false;
    if (word === NO_WORD) return 0;
    const logProbability = model.score(states[length - 1], word);
    this.hasNgram = known && model.matchedLength === length;
    return this.weight * fromLog(logProbability);
  }
}

function mixTables(components: Component[], vocabulary: Vocabulary): WholeTables {
  const models = components.map(({ model }) => model);
  const order = Math.max(...models.map((model) => model.order));
  const everyWord = new Int32Array(vocabulary.size).map((_, word) => word);
  const unigrams = Float32Array.from(everyWord, (word) =>
    mixedScore(components, everyWord, word, 1),
  );
  unigrams[vocabulary.idOf(BEGIN)] = IMPOSSIBLE;
  const expected = Array.from({ length: order - 1 }, (_, depth) =>
    models.reduce((sum, { ngramCounts }) => sum + (ngramCounts.at(depth + 1) ?? 0), 0),
  );
  const words = { vocabulary, unigrams, characters: models[0].characters };
  const builder = new TableBuilder(words, new Float32Array(vocabulary.size), expected);
  for (let length = 2; length <= order; length++) {
    models.forEach((model, source) => {
      listNgrams(model, length, (batch) => {
        builder.add(length, mixBatch(components, source, batch, length));
      });
    });
  }
  return normalise(builder.finish());
}

/** Rewrites one model's n-grams as the mixture's, without those that an earlier model has. */
function mixBatch(
  components: Component[],
  source: number,
  batch: NgramBatch,
  length: number,
): NgramBatch {
  const { words, logProbabilities } = batch;
  const { toMixture } = components[source];
  let count = 0;
  for (let from = 0; from < batch.count * length; from += length) {
    for (let at = 0; at < length; at++) words[count * length + at] = toMixture[words[from + at]];
    logProbabilities[count] = mixedScore(components, words, count * length, length);
    if (components.findIndex(({ hasNgram }) => hasNgram) === source) count++;
  }
  return { ...batch, count };
}

function mixedScore(
  components: Component[],
  words: Int32Array,
  from: number,
  length: number,
): number {
  let probability = 0;
  for (const component of components) probability += component.share(words, from, length);
  return probability > 0 ? Math.log10(probability) : IMPOSSIBLE;
}
