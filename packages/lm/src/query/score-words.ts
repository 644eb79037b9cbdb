import { splitTokens } from '@noisy-channel/corpus';
import { spellOut } from '../characters.js';
import type { LanguageModel } from '../model/language-model.js';
import { BEGIN, END } from '../words.js';

export interface WordScore {
  word: string;
  logProbability: number;
  /** The length of the n-gram that the model found. */
  matchedLength: number;
  oov: boolean;
}

/** The score of each token of one sentence, and of its `</s>`. */
export function scoreWords(model: LanguageModel, sentence: string): WordScore[] {
  const words = tokensOfLine(model, sentence);
  if (words.at(-1) !== END) words.push(END);
  let state = model.beginState;
  return words.map((word, index) => {
    const id = index === words.length - 1 ? model.endOfSentence : model.idOf(word);
    const logProbability = model.score(state, id);
    state = model.nextState;
    return {
      word,
      logProbability,
      matchedLength: model.matchedLength,
      oov: id === model.unknownWord,
    };
  });
}

/** The log10 probability of one sentence, with `<s>` as context and `</s>` scored. */
export function scoreSentence(model: LanguageModel, sentence: string): number {
  return scoreWords(model, sentence).reduce((sum, { logProbability }) => sum + logProbability, 0);
}

/** The state after the start of a sentence. A character model heeds a space at the end. */
export function stateAfter(model: LanguageModel, start: string): number {
  // A gap is a token only before a further character, which is then taken off again.
  const endsInGap = model.characters && /[ \t]$/.test(start);
  const tokens = endsInGap
    ? tokensOfLine(model, `${start}.`).slice(0, -1)
    : tokensOfLine(model, start);
  return tokens.reduce((state, token) => {
    model.score(state, model.idOf(token));
    return model.nextState;
  }, model.beginState);
}

function tokensOfLine({ characters }: LanguageModel, line: string): string[] {
  const tokens = splitTokens(characters ? spellOut(Buffer.from(`${line}\n`)).toString() : line);
  return tokens[0] === BEGIN ? tokens.slice(1) : tokens;
}
