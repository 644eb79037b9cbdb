import { readBlocks, type TextInput } from '@noisy-channel/corpus';
import { tokensOf } from '../characters.js';
import type { LanguageModel } from '../model/language-model.js';
import { emptyText } from '../read-text.js';
import { toStream } from '../stream.js';
import { TextKernel } from '../text-kernel.js';
import { markersOf } from '../words.js';
import { scoreStream } from './score-stream.js';

/** One value for each of some lines. A line's tokens include its `</s>`. */
export interface LineScores {
  logProbabilities: Float64Array;
  tokens: Int32Array;
  /** How many of the tokens are unknown words. */
  oov: Int32Array;
  /** The part of the log probability that is theirs. */
  oovLogProbabilities: Float64Array;
}

export interface Perplexity {
  perplexity: number;
  perplexityWithoutOov: number;
  tokens: number;
  oov: number;
}

/** Scores each line as a sentence, blank lines too, in batches as the text arrives. */
export async function* scoreText(
  model: LanguageModel,
  input: TextInput,
): AsyncGenerator<LineScores> {
  const { vocabulary } = model;
  const markers = markersOf(vocabulary);
  const kernel = new TextKernel({ lookUp: vocabulary.find.bind(vocabulary) }, vocabulary.size);
  const text = tokensOf(input, model.characters);
  for await (const block of readBlocks(text, (pieces) => kernel.join(pieces))) {
    const stream = toStream(kernel.readWords(block), markers);
    yield sumByLine(model, stream, scoreStream(model, stream), block.lines);
  }
}

/** As KenLM defines it: `</s>` is a token, `<s>` is not, and a blank line is an empty sentence. */
export async function perplexity(model: LanguageModel, input: TextInput): Promise<Perplexity> {
  let [total, ofOov, tokens, oov] = [0, 0, 0, 0];
  for await (const lines of scoreText(model, input)) {
    for (let line = 0; line < lines.tokens.length; line++) {
      total += lines.logProbabilities[line];
      ofOov += lines.oovLogProbabilities[line];
      tokens += lines.tokens[line];
      oov += lines.oov[line];
    }
  }
  if (tokens === 0) throw emptyText(input);
  const perplexityWithoutOov = 10 ** ((ofOov - total) / (tokens - oov));
  return { perplexity: 10 ** (-total / tokens), perplexityWithoutOov, tokens, oov };
}

function sumByLine(
  { endOfSentence, unknownWord }: LanguageModel,
  stream: Int32Array,
  scores: Float64Array,
  lines: number,
): LineScores {
  const [logProbabilities, oovLogProbabilities] = [
    new Float64Array(lines),
    new Float64Array(lines),
  ];
  const [tokens, oov] = [new Int32Array(lines), new Int32Array(lines)];
  for (let line = 0, at = 0; line < lines; line++, at++) {
    const start = at;
    let sum = 0;
    do {
      sum += scores[++at];
      if (stream[at] !== unknownWord) continue;
      oov[line]++;
      oovLogProbabilities[line] += scores[at];
    } while (stream[at] !== endOfSentence);
    logProbabilities[line] = sum;
    tokens[line] = at - start;
  }
  return { logProbabilities, tokens, oov, oovLogProbabilities };
}
