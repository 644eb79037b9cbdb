import { lineError, NoisyError } from '@noisy-channel/core';
import { readLines, toSource, type TextInput } from '@noisy-channel/corpus';
import { Lexicon, type Pronunciation } from './lexicon.js';

/** The longest word in CMUdict has 28 phones. */
const MAX_PHONES_IN_WORD = 200;

/** CMUdict's two kinds. A word may itself start with `#` or `;`. */
const COMMENT = /^;;;.*|(^|\s)#+(\s.*)?$/;
/** CMUdict numbers a word's further pronunciations: `read(2)`. */
const VARIANT_NUMBER = /(?<=.)\(\d+\)$/;
const STRESSED_VOWEL = /^(A[AEHOWXY]|E[HRY]|I[HY]|O[WY]|U[HW])[012]$/i;
const SILENCE = /^sil$/i;
const NUMBER = /^(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;

interface Row {
  line: number;
  fields: string[];
}

/**
 * Kaldi's lexiconp.txt has a probability after the word, and other forms have more numbers after
 * that. Where only some rows have one, a whole number may as well be the name of a phone.
 */
function countNumbers({ fields }: Row, allHaveOne: boolean): number {
  const isNumber = (at: number): boolean =>
    NUMBER.test(fields[at]) && (fields[at].includes('.') || (allHaveOne && at === 1));
  let count = 0;
  while (count + 1 < fields.length && isNumber(count + 1)) count++;
  return count;
}

function parseRow(name: string, row: Row, allHaveOne: boolean): Pronunciation {
  const { line, fields } = row;
  const numbers = countNumbers(row, allHaveOne);
  const phones = fields.slice(1 + numbers);
  const probability = numbers > 0 ? Number(fields[1]) : 1;
  if (phones.length === 0) {
    throw lineError(
      name,
      line,
      `"${fields[0]}" has no phones. Write the word, then its phones, with spaces between.`,
    );
  }
  if (phones.length > MAX_PHONES_IN_WORD) {
    throw lineError(
      name,
      line,
      `more than ${MAX_PHONES_IN_WORD} phones. Put one pronunciation on a line.`,
      'limit',
    );
  }
  if (!(probability > 0 && probability <= 1)) {
    throw lineError(name, line, `the probability ${fields[1]} must be above 0 and at most 1.`);
  }
  return {
    word: fields[0].replace(VARIANT_NUMBER, ''),
    phones: phones
      .filter((phone) => !SILENCE.test(phone))
      .map((phone) => (STRESSED_VOWEL.test(phone) ? phone.slice(0, 2) : phone)),
    probability,
  };
}

/** Reads a lexicon in CMUdict's or Kaldi's form. ARPAbet's stress marks are dropped. */
export async function readLexicon(input: TextInput): Promise<Lexicon> {
  const { name } = toSource(input);
  const rows = (await readLines(input))
    .map((text, index) => ({
      line: index + 1,
      fields: text.trim().replace(COMMENT, '').trim().split(/\s+/),
    }))
    .filter(({ fields }) => fields[0] !== '');
  if (rows.length === 0) {
    throw new NoisyError(
      'bad-input',
      `${name} is empty. It needs a word and its phones on each line.`,
    );
  }
  const allHaveOne = rows.every(({ fields }) => NUMBER.test(fields[1]) && Number(fields[1]) <= 1);
  return Lexicon.of(rows.map((row) => parseRow(name, row, allHaveOne)));
}
