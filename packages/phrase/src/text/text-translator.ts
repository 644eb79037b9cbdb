import { NoisyError } from '@noisy-channel/core';
import { settle, type SearchOptions, type TranslateOptions } from '../search/settings.js';
import type { Translation } from '../search/translation.js';
import { Translator, type TranslationLattice } from '../search/translator.js';
import type { TranslationSystem } from '../system/translation-system.js';
import type { Glossary } from './glossary.js';
import { joinSentences } from './join-sentences.js';
import { RawForm } from './raw-form.js';
import { TOKENIZED_FORM, type TextForm } from './text-form.js';

export interface TextOptions extends SearchOptions, Pick<TranslateOptions, 'shouldStop'> {
  glossary?: Glossary;
}

export interface TranslatedLine {
  /** The tokens that the translations' source positions refer to. */
  sourceWords: string[];
  /** Best first. There is at least one unless the search was stopped. */
  translations: (Translation & { text: string })[];
}

/** Translates lines of text, raw or tokenised as the system was trained. Make one for each thread. */
export class TextTranslator {
  private readonly translator: Translator;
  private readonly form: TextForm;

  constructor(system: TranslationSystem) {
    this.translator = new Translator(system);
    this.form = system.text ? new RawForm(system, system.text) : TOKENIZED_FORM;
  }

  translate(line: string, { glossary, ...options }: TextOptions = {}): TranslatedLine {
    const prepared = this.form.prepare(line, glossary);
    const sourceWords = prepared.words;
    // The limits hold for the line as a whole, however many sentences it has.
    const { nbest } = settle(sourceWords.length, options);
    const sentences = prepared.sentences.map(({ tokens, constraints }) => ({
      length: tokens.length,
      translations: this.translator.translate(tokens, { ...options, ...constraints }),
    }));
    if (sentences.some(({ translations }) => translations.length === 0))
      return { sourceWords, translations: [] };
    const translations = joinSentences(sentences, nbest).map((translation) => ({
      ...translation,
      text: prepared.toText(translation),
    }));
    // Different tokens can come to the same text.
    const seen = new Set<string>();
    return {
      sourceWords,
      translations: translations.filter(({ text }) => !seen.has(text) && seen.add(text)),
    };
  }

  /** The lattice of one sentence's translations, whose words are still the system's tokens. */
  lattice(sentence: string, options: SearchOptions = {}): TranslationLattice {
    const { sentences } = this.form.prepare(sentence, undefined);
    if (sentences.length > 1) {
      throw new NoisyError(
        'bad-input',
        `this text has ${sentences.length} sentences. Give just one.`,
      );
    }
    const { tokens = [], constraints } = sentences.at(0) ?? {};
    return this.translator.lattice(tokens, { ...options, ...constraints });
  }
}
