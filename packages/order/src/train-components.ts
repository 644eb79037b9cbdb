import { NoisyError, type Runner } from '@noisy-channel/core';
import type { ModelPart } from '@noisy-channel/schema';
import { defaultEpochs, trainNetwork } from './discriminative/train-network.js';
import type { Lexicon } from './lexicon.js';
import {
  exchangeClasses,
  plainNGram,
  poolRareWords,
  trainClassModel,
} from './ngram/train-ngram.js';
import type { Component } from './order-model.js';
import {
  describeTokens,
  partOfSpeechClasses,
  type Description,
  type Treebank,
} from './syntax/descriptions.js';
import { kernelClasses } from './syntax/kernel-classes.js';
import { trainSupertagModel } from './syntax/train-supertags.js';
import { usesMethod, type ClassKind, type OrderTrainingOptions } from './train-options.js';
import type { TrainingText } from './training-text.js';

const ORDER = 5;
/** Few classes see far, and many see finely. */
const EXCHANGE_CLASSES = [64, 160];
const KERNEL_CLASSES = 200;

type Syntax = Treebank & { descriptions: Description[] };

/** Trains the models that the options ask for, with weights that suit most texts. */
export class ComponentTrainer {
  private readonly pools: Int32Array;
  private described: Syntax | undefined;

  constructor(
    private readonly text: TrainingText,
    private readonly lexicon: Lexicon,
    private readonly options: OrderTrainingOptions,
    private readonly runner: Runner,
  ) {
    this.pools = poolRareWords(text.words, lexicon);
  }

  async train(): Promise<Component[]> {
    const { options } = this;
    const hasSyntax = this.text.treebank !== undefined;
    const kinds = options.classes ?? (hasSyntax ? ['exchange', 'tree-kernel'] : ['exchange']);
    const components: Component[] = [];
    const add = (name: string, part: ModelPart, ...weights: number[]): void => {
      components.push({ name, part, weights });
    };
    // Those that may find the text wanting go first.
    if (options.methods?.includes('supertags') || (hasSyntax && usesMethod(options, 'supertags'))) {
      add('supertags', await this.supertags(), 0.2);
    }
    for (const kind of usesMethod(options, 'classes') ? new Set(kinds) : []) {
      for (const [name, classOf] of await this.classesOf(kind)) {
        add(name, await this.classModel(classOf, kind !== 'exchange'), 0.1);
      }
    }
    if (usesMethod(options, 'ngram')) add('ngram', await this.ngram(), 0.2);
    if (usesMethod(options, 'discriminative'))
      add('discriminative', await this.network(), 0.2, 0.2);
    return components;
  }

  private syntaxFor(what: string): Syntax {
    const { words, treebank } = this.text;
    if (!treebank) {
      const problem = `${what} come from a treebank, but ${words.name} has no syntax. Train on CoNLL-U.`;
      throw new NoisyError('bad-input', problem);
    }
    return (this.described ??= {
      ...treebank,
      descriptions: describeTokens(words, treebank, this.lexicon),
    });
  }

  private async ngram(): Promise<ModelPart> {
    const { languageModel } = this.options;
    return languageModel ? plainNGram(languageModel) : this.classModel(this.pools, false);
  }

  private classModel(classOf: Int32Array, usesTags: boolean): Promise<ModelPart> {
    return trainClassModel(this.text.words, classOf, {
      order: ORDER,
      usesTags,
      runner: this.runner,
    });
  }

  private async classesOf(kind: ClassKind): Promise<[name: string, classOf: Int32Array][]> {
    const { words } = this.text;
    if (kind === 'exchange') {
      return Promise.all(
        EXCHANGE_CLASSES.map(async (count) => [
          `classes-exchange-${count}`,
          await exchangeClasses(words, this.pools, count, this.runner),
        ]),
      );
    }
    const { descriptions, supertags } = this.syntaxFor(`${kind} classes`);
    const classOf =
      kind === 'pos'
        ? partOfSpeechClasses(descriptions, supertags)
        : kernelClasses(descriptions, supertags, words.wordCounts, KERNEL_CLASSES);
    return [[`classes-${kind}`, classOf]];
  }

  private supertags(): Promise<ModelPart> {
    const syntax = this.syntaxFor('supertags');
    return trainSupertagModel(syntax, syntax.descriptions, this.text.words.wordCounts, this.runner);
  }

  private async network(): Promise<ModelPart> {
    const { words, treebank } = this.text;
    const { epochs = defaultEpochs(words.tokenCount), beamEpochs = 0 } = this.options;
    const classOf = treebank && (await this.classesOf('pos'))[0][1];
    return trainNetwork(words, this.lexicon, { classOf, epochs, beamEpochs, runner: this.runner });
  }
}
