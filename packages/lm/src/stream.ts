import { NO_WORD, type Sentences, type Vocabulary } from '@noisy-channel/corpus';
import { markersOf, type Markers } from './words.js';

/** How a text's word ids become a model's. */
export interface WordMapping {
  /** The model's id for each of the text's. */
  ids: Int32Array;
  markers: Markers;
}

export function mappingBetween(text: Vocabulary, model: Vocabulary): WordMapping {
  const markers = markersOf(model);
  return { ids: text.idsIn(model).map((id) => (id === NO_WORD ? markers.unknown : id)), markers };
}

/** {@link toStream} for training, which leaves out blank lines. `padding` more `<s>` come first. */
export function trainingStream(
  { tokens, offsets }: Sentences,
  { ids, markers }: WordMapping,
  padding: number,
): Int32Array {
  const words = new Int32Array(tokens.length);
  for (let at = 0; at < tokens.length; at++) words[at] = ids[tokens[at]];
  const filled = offsets.filter((offset, index) => index === 0 || offset > offsets[index - 1]);
  return toStream({ tokens: words, offsets: filled }, markers, padding);
}

/**
 * Sentences in a model's ids end to end, each between `<s>` and `</s>`. Bounds that the text has
 * itself are not doubled, and in any other place they are unknown words, as is `NO_WORD`.
 */
export function toStream(
  { tokens, offsets }: Sentences,
  { begin, end, unknown }: Markers,
  padding: number = 0,
): Int32Array {
  const stream = new Int32Array(padding + tokens.length + 2 * offsets.length).fill(
    begin,
    0,
    padding,
  );
  let length = padding;
  for (let sentence = 0; sentence < offsets.length - 1; sentence++) {
    let from = offsets[sentence];
    let to = offsets[sentence + 1];
    if (from < to && tokens[from] === begin) from++;
    if (from < to && tokens[to - 1] === end) to--;
    stream[length++] = begin;
    for (let at = from; at < to; at++) {
      const word = tokens[at];
      stream[length++] = word < 0 || word === begin || word === end ? unknown : word;
    }
    stream[length++] = end;
  }
  return stream.subarray(0, length);
}
