import type { Sentences } from '@noisy-channel/corpus';
import type { Markers } from '../words.js';

/** How a corpus's word ids become a model's. */
export interface WordMapping {
  /** The model's id for each of the corpus's. */
  ids: Int32Array;
  markers: Markers;
}

/**
 * The sentences end to end in the model's ids, each between `<s>` and `</s>`, after `padding` more
 * `<s>`. Blank lines are left out. Bounds that the text has itself are not doubled, and markers in
 * any other place are unknown words.
 */
export function toStream(
  { tokens, offsets }: Sentences,
  { ids, markers }: WordMapping,
  padding: number,
): Int32Array {
  const { begin, end, unknown } = markers;
  const stream = new Int32Array(padding + tokens.length + 2 * offsets.length).fill(
    begin,
    0,
    padding,
  );
  let length = padding;
  for (let sentence = 0; sentence < offsets.length - 1; sentence++) {
    let from = offsets[sentence];
    let to = offsets[sentence + 1];
    if (from === to) continue;
    if (ids[tokens[from]] === begin) from++;
    if (from < to && ids[tokens[to - 1]] === end) to--;
    stream[length++] = begin;
    for (let at = from; at < to; at++) {
      const word = ids[tokens[at]];
      stream[length++] = word === begin || word === end ? unknown : word;
    }
    stream[length++] = end;
  }
  return stream.subarray(0, length);
}
