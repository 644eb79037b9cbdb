import { NoisyError } from '@noisy-channel/core';
import { fromLines } from '@noisy-channel/corpus';
import fc from 'fast-check';
import { toPhrase } from './bag.js';
import { Orderer } from './orderer.js';
import { parseBag } from './parse-bag.js';
import { ccgFrame } from './syntax/ccg-frames.js';
import { toConllu, toySentences } from './testing/grammar.js';
import { trainOrderModel } from './train.js';

const textOf = (...pieces: string[]) =>
  fc.array(fc.constantFrom(...pieces), { maxLength: 20 }).map((chosen) => chosen.join(''));

function expectRefusal(error: unknown, message: RegExp): void {
  if (!(error instanceof NoisyError)) throw error;
  expect(error.message).toMatch(message);
}

test('a line gives all its characters but the syntax, or is refused', () => {
  const lines = textOf('[[', ']]', '[', ']', ' ', '\t', '/', 'a', 'é', '🙂');
  const check = (line: string, brackets: boolean, tagged: boolean) => {
    let words;
    try {
      words = parseBag(line, { brackets, tagged }).flatMap(toPhrase);
    } catch (error) {
      expect(brackets).toBe(true);
      return expectRefusal(error, /do not pair up/);
    }
    const tokens = words.map(({ word, tag }) => (tag === undefined ? word : `${word}/${tag}`));
    for (const token of tokens) expect(token).toMatch(/^\S+$/);
    const syntax = brackets ? /[\s[\]]/g : /\s/g;
    expect(tokens.join('').replace(syntax, '')).toBe(line.replace(syntax, ''));
  };
  fc.assert(fc.property(lines, fc.boolean(), fc.boolean(), check), { numRuns: 1000, seed: 1 });
});

test('a CCG category is read only if it is well formed', () => {
  const isCategory = (text: string): boolean => {
    const reduced = text.replace(/[NS]+/g, 'N').replace(/\(N\)|N[/\\]N/, ' N ');
    if (reduced === text.replace(/[NS]+/g, 'N')) return reduced === 'N';
    return !/N N|N {2}N/.test(reduced) && isCategory(reduced.replaceAll(' ', ''));
  };
  const check = (text: string) => expect(ccgFrame(text) !== undefined).toBe(isCategory(text));
  const texts = textOf('(', ')', '/', '\\', 'N', 'S', '(S\\N)', '/N');
  fc.assert(fc.property(texts, check), { numRuns: 2000, seed: 1 });
  expect(ccgFrame(`${'('.repeat(100_000)}N${')'.repeat(100_000)}`)).toBeUndefined();
});

test('a damaged treebank trains a model that works, or is refused with its line', async () => {
  const rows = toConllu(toySentences(3)).map((line) => line.split('\t'));
  const fields = [
    '',
    '_',
    '0',
    '1',
    '2',
    '-1',
    '1-2',
    '1.1',
    '1e9',
    'det',
    'a b',
    '#',
    'Cat=(',
    '\t',
  ];
  const edit = fc.tuple(fc.nat(rows.length - 1), fc.nat(9), fc.constantFrom(...fields));
  const edits = fc.array(edit, { minLength: 1, maxLength: 3 });
  const check = async (changes: [number, number, string][], ccg: string | undefined) => {
    const damaged = rows.map((row) => [...row]);
    for (const [row, column, field] of changes) damaged[row][column] = field;
    const lines = damaged.map((row) => row.join('\t'));
    const options = { methods: ['supertags'] as const, ccg };
    let trained;
    try {
      trained = await trainOrderModel(fromLines(lines, 'a.conllu'), options);
    } catch (error) {
      return expectRefusal(error, /^a\.conllu, line \d+: /);
    }
    const [{ words, score }] = new Orderer(trained.model).order(['the', 'new', '.']);
    expect(words.toSorted()).toEqual(['.', 'new', 'the']);
    expect(Number.isFinite(score)).toBe(true);
  };
  const property = fc.asyncProperty(edits, fc.constantFrom(undefined, 'Cat'), check);
  await fc.assert(property, { numRuns: 100, seed: 1 });
});

test('a word may have thousands of arguments', async () => {
  const lines = Array.from({ length: 20_000 }, (_, at) =>
    [at + 1, `w${at % 7}`, '_', 'X', '_', '_', at ? 1 : 0, 'det', '_', '_'].join('\t'),
  );
  const { model } = await trainOrderModel(fromLines(lines, 'a.conllu'), {
    methods: ['classes', 'supertags'],
    classes: ['tree-kernel'],
  });
  expect(new Orderer(model).order(['w0', 'w1'])[0].words).toHaveLength(2);
});
