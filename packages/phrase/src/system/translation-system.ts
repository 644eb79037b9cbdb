import { NoisyError } from '@noisy-channel/core';
import { NO_WORD, Vocabulary } from '@noisy-channel/corpus';
import { TextProfile } from '@noisy-channel/corpus/raw';
import { LanguageModel } from '@noisy-channel/lm';
import { arrayOf, makePart, messageOf, partOf, type ModelPart } from '@noisy-channel/schema';
import { FeatureKind, TranslationSystemInfo } from '@noisy-channel/schema/phrase/v1/system';
import { PhraseTable } from '../table/phrase-table.js';
import { WordGuesser } from '../words/word-guesser.js';
import { assemble, type SystemComponents } from './components.js';
import { layOut, type FeatureSlot } from './features.js';

export interface SystemTable {
  table: PhraseTable;
  /** Where its scores start in the feature vector. */
  offset: number;
  /** How many translations of a source phrase the search considers; 0 for all. */
  limit: number;
}

export interface SystemLanguageModel {
  model: LanguageModel;
  offset: number;
  /** The model's id for each word of the target vocabulary. */
  wordIds: Int32Array;
  overClasses: boolean;
}

export interface FeatureOffsets {
  wordPenalty: number;
  phrasePenalty: number;
  distortion: number;
  unknownWordPenalty: number;
  /** -1 if the system has no lexicalised reordering. */
  reordering: number;
}

/** All that translating needs: tables, language models, and the weights of their features. */
export class TranslationSystem {
  readonly sourceVocabulary: Vocabulary;
  readonly targetVocabulary: Vocabulary;
  /** Alternatives: each phrase of a translation comes from one of them. */
  readonly tables: readonly SystemTable[];
  readonly languageModels: readonly SystemLanguageModel[];
  readonly features: readonly FeatureSlot[];
  readonly offsets: FeatureOffsets;
  readonly weights: Float64Array;
  /** -1 for none. */
  readonly distortionLimit: number;
  /** How each language is typed, if the system takes raw text. */
  readonly text?: { source: TextProfile; target: TextProfile };
  /** Without one, every unknown word is copied. */
  readonly guesser?: WordGuesser;
  readonly info: TranslationSystemInfo;

  private constructor(private readonly part: ModelPart) {
    const info = (this.info = messageOf(part, TranslationSystemInfo));
    this.sourceVocabulary = Vocabulary.fromPart(partOf(part, 'sourceVocabulary'));
    this.targetVocabulary = Vocabulary.fromPart(partOf(part, 'targetVocabulary'));
    this.features = layOut(info.features);
    this.weights = Float64Array.from(info.features.flatMap(({ weights }) => weights));
    this.distortionLimit = info.distortionLimit;
    const placed = info.features.map((feature, index) => ({ ...feature, ...this.features[index] }));
    const ofKind = (kind: FeatureKind): typeof placed =>
      placed.filter((feature) => feature.kind === kind);
    const offsetOf = (kind: FeatureKind): number => ofKind(kind).at(0)?.offset ?? -1;
    this.offsets = {
      wordPenalty: offsetOf(FeatureKind.FEATURE_KIND_WORD_PENALTY),
      phrasePenalty: offsetOf(FeatureKind.FEATURE_KIND_PHRASE_PENALTY),
      distortion: offsetOf(FeatureKind.FEATURE_KIND_DISTORTION),
      unknownWordPenalty: offsetOf(FeatureKind.FEATURE_KIND_UNKNOWN_WORD_PENALTY),
      reordering: offsetOf(FeatureKind.FEATURE_KIND_REORDERING),
    };
    this.tables = ofKind(FeatureKind.FEATURE_KIND_TABLE).map(({ offset, tableLimit }, index) => ({
      table: PhraseTable.fromPart(partOf(part, `table${index}`)),
      offset,
      limit: tableLimit,
    }));
    this.languageModels = ofKind(FeatureKind.FEATURE_KIND_LANGUAGE_MODEL).map(
      ({ offset, overClasses }, index) => ({
        model: LanguageModel.fromPart(partOf(part, `lm${index}`)),
        offset,
        wordIds: arrayOf(part, `lm${index}Words`, Int32Array),
        overClasses,
      }),
    );
    if (Object.hasOwn(part.parts, 'guesser')) this.guesser = new WordGuesser(part.parts.guesser);
    if (Object.hasOwn(part.parts, 'sourceText')) {
      this.text = {
        source: TextProfile.fromPart(partOf(part, 'sourceText')),
        target: TextProfile.fromPart(partOf(part, 'targetText')),
      };
    }
  }

  static create(components: SystemComponents): TranslationSystem {
    return new TranslationSystem(assemble(components));
  }

  /** Copies no array, so each thread can have a system of its own over one part. */
  static fromPart(part: ModelPart): TranslationSystem {
    return new TranslationSystem(part);
  }

  toPart(): ModelPart {
    return this.part;
  }

  /** The same system with other weights, laid out as {@link weights} is. */
  withWeights(weights: ArrayLike<number>): TranslationSystem {
    const all = Array.from(weights);
    if (all.length !== this.weights.length || !all.every(Number.isFinite)) {
      throw new NoisyError('bad-option', `the system needs ${this.weights.length} finite weights.`);
    }
    const features = this.features.map(({ offset, size }, index) => ({
      ...this.info.features[index],
      weights: all.slice(offset, offset + size),
    }));
    const { arrays, parts } = this.part;
    return new TranslationSystem(
      makePart(TranslationSystemInfo, { ...this.info, features }, arrays, parts),
    );
  }

  /** A language model's id for any word, such as one copied from the source. */
  languageModelId({ model, wordIds, overClasses }: SystemLanguageModel, word: string): number {
    if (!overClasses) return model.idOf(word);
    const id = this.targetVocabulary.idOf(word);
    return id === NO_WORD ? model.unknownWord : wordIds[id];
  }
}
