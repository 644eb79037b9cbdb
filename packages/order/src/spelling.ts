export const LONGEST_SUFFIX = 3;

/** The word's kinds of character, with runs shortened: `Xx` for Paris, `9-x` for 3-day. */
export function shapeOf(word: string): string {
  return word
    .replace(/[\p{Ll}\p{Lm}\p{Lo}\p{M}]+/gu, 'x')
    .replace(/[\p{Lu}\p{Lt}]+/gu, 'X')
    .replace(/\p{N}+/gu, '9')
    .replace(/(.)\1+/gu, '$1');
}

/** The last `length` characters, in lower case. */
export function suffixOf(word: string, length: number): string {
  return length === 0 ? '' : Array.from(word.toLowerCase()).slice(-length).join('');
}

/** Descriptions of a spelling, from the closest to one that fits every word. */
export function signaturesOf(word: string): string[] {
  const shape = shapeOf(word);
  const signatures: string[] = [];
  for (let length = LONGEST_SUFFIX; length >= 0; length--) {
    signatures.push(`${shape} ${suffixOf(word, length)}`);
  }
  return [...signatures, ' '];
}
