import { NoisyError } from '@noisy-channel/core';
import { NO_WORD } from '@noisy-channel/corpus';
import {
  capitalize,
  detokenize,
  detokenizeWithMarkup,
  extractMarkup,
  isWord,
  projectMarkup,
  splitSentences,
  tokenize,
  type TextProfile,
} from '@noisy-channel/corpus/raw';
import type { Translation } from '../search/translation.js';
import type { TranslationSystem } from '../system/translation-system.js';
import type { Glossary, TermMatch } from './glossary.js';
import { termOptions, type PreparedLine, type TextForm } from './text-form.js';
import { VerbatimRule } from './verbatim.js';

export const MAX_TAGS = 2000;

interface Sentence {
  start: number;
  tokens: string[];
}

/** Text as people type it: paragraphs with letter case, inline tags, numbers and placeholders. */
export class RawForm implements TextForm {
  private readonly verbatim: VerbatimRule;

  constructor(
    private readonly system: TranslationSystem,
    private readonly profiles: { source: TextProfile; target: TextProfile },
  ) {
    this.verbatim = new VerbatimRule(system.targetVocabulary);
  }

  prepare(line: string, glossary: Glossary | undefined): PreparedLine {
    if ((line.match(/<\/?[a-z]/gi)?.length ?? 0) > MAX_TAGS) {
      throw new NoisyError('limit', `one line may have at most ${MAX_TAGS} tags. Split it.`);
    }
    const { tokens: words, markup } = extractMarkup(line);
    const matches = glossary?.find(words, detokenize) ?? [];
    const sentences = this.sentencesOf(words, matches);
    return {
      words,
      sentences: sentences.map(({ start, tokens }) => {
        const { extraOptions, allows } = this.verbatim.constraintsFor(tokens);
        const inside = matches.filter(
          (match) => match.start >= start && match.end <= start + tokens.length,
        );
        const terms = termOptions(inside, tokenize, start);
        return {
          tokens: this.normalCase(tokens),
          constraints: { extraOptions: [...terms, ...extraOptions], allows },
        };
      }),
      toText: (translation) => {
        const cased = this.restoreCase(sentences, matches, translation);
        return detokenizeWithMarkup(
          cased,
          projectMarkup(markup, translation.alignment, words.length, cased.length),
        );
      },
    };
  }

  /** No sentence ends inside a glossary term, and an empty line is one empty sentence. */
  private sentencesOf(words: string[], matches: readonly TermMatch[]): Sentence[] {
    const starts = [0];
    let end = 0;
    for (const { length } of splitSentences(words, this.profiles.source).slice(0, -1)) {
      end += length;
      if (!matches.some((match) => match.start < end && end < match.end)) starts.push(end);
    }
    return starts.map((start, index) => ({
      start,
      tokens: words.slice(start, starts.at(index + 1)),
    }));
  }

  /** Truecases, and gives a word that was never seen in this case the case that it was seen in. */
  private normalCase(tokens: string[]): string[] {
    const { source } = this.profiles;
    const shouted = isAllCapitals(tokens);
    return source.truecase(tokens).map((token) => {
      const isKept =
        !isWord(token) || (!shouted && this.system.sourceVocabulary.idOf(token) !== NO_WORD);
      return isKept ? token : source.usualSpelling(token);
    });
  }

  /** Writes each sentence in capitals, with a capital, or without, as its source was. */
  private restoreCase(
    sentences: Sentence[],
    matches: readonly TermMatch[],
    { words, phrases }: Translation,
  ): string[] {
    // A glossary's own coinages, such as brand names, keep their case wherever they stand.
    const termStarts = new Set(matches.map(({ start }) => start));
    const keepsCase = (sourceStart: number, word: string): boolean =>
      termStarts.has(sourceStart) && this.system.targetVocabulary.idOf(word) === NO_WORD;
    let next = 0;
    return sentences.flatMap(({ start, tokens }) => {
      const [plain, kept]: [string[], boolean[]] = [[], []];
      for (; next < phrases.length && phrases[next].sourceStart < start + tokens.length; next++) {
        const { sourceStart, targetStart, targetEnd } = phrases[next];
        for (const word of words.slice(targetStart, targetEnd)) {
          plain.push(word);
          kept.push(keepsCase(sourceStart, word));
        }
      }
      return this.caseLike(tokens, plain).map((word, index) => (kept[index] ? plain[index] : word));
    });
  }

  private caseLike(source: string[], target: string[]): string[] {
    if (isAllCapitals(source))
      return target.map((word) => (isWord(word) ? word.toUpperCase() : word));
    const { profiles } = this;
    const first = source.find((token) => /^[\p{L}\p{N}]/u.test(token)) ?? '';
    const isLowerByChoice = profiles.source.capitalizes && /^\p{Ll}+$/u.test(first);
    const isWanted = profiles.target.capitalizes && !isLowerByChoice;
    return isWanted ? capitalize(target) : target;
  }
}

/** A single word in capitals is more likely an acronym than a heading. */
function isAllCapitals(tokens: readonly string[]): boolean {
  const words = tokens.filter((token) => /^\p{L}/u.test(token) && isWord(token));
  const inCapitals = (word: string): boolean => /^\p{Lu}/u.test(word) && !/\p{Ll}/u.test(word);
  return words.filter(({ length }) => length > 1).length > 1 && words.every(inCapitals);
}
