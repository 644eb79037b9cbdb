import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { NoisyError } from '@noisy-channel/core';
import { fuzz } from '@noisy-channel/core/testing/fuzz';
import fc from 'fast-check';
import { Translator } from '../search/translator.js';
import { escapeWord, unescapeText } from './escaping.js';
import { exportMoses } from './export.js';
import { importMoses } from './import.js';
import { writeFolder } from './write-folder.js';

const folder = mkdtempSync(join(tmpdir(), 'noisy-moses-'));
afterAll(() => {
  rmSync(folder, { recursive: true });
});

const arpa = (x: number) =>
  `\\data\\\nngram 1=5\n\n\\1-grams:\n-9\t<unk>\n-99\t<s>\n-1\t</s>\n${x}\tx\n-1\ty\n\n\\end\\\n`;

const FILES = {
  'moses.ini': `[mapping]
0 T 0
1 T 1
[distortion-limit]
3
[feature]
WordPenalty
PhraseDictionaryMemory name=First num-features=2 path=first input-factor=0 output-factor=0
PhraseDictionaryMemory name=Second num-features=1 path=second table-limit=0
LexicalReordering name=Order num-features=6 type=wbe-msd-bidirectional-fe-allff path=order
KENLM name=LM0 factor=0 path=lm0 order=1
KENLM name=LM1 path=lm1
[weight]
WordPenalty0= -1
First= 1 2
Second= 3
Order= 1 1 1 1 1 1
LM0= 0.5
LM1= 0.25
`,
  first: 'a ||| x ||| 0.5 0.25 ||| 0-0 ||| 1 1 1\n',
  second: 'b ||| y ||| 0.125\n',
  order: 'a ||| x ||| 0.5 0.25 0.25 0.75 0.1 0.1\nc ||| x ||| 1 1 1 1 1 1\n',
  lm0: arpa(-2),
  lm1: arpa(-3),
};

async function load(change: (text: string, name: string) => string = (text) => text) {
  for (const [name, text] of Object.entries(FILES))
    writeFileSync(join(folder, name), change(text, name));
  return (await importMoses(join(folder, 'moses.ini'))).system;
}

const TOTAL =
  2 + Math.log(0.5 * 0.25 ** 2 * 0.125 ** 3 * 0.5 * 0.75) - Math.LN10 * (0.5 * 4 + 0.25 * 5);

test('several tables and language models score as worked out by hand, also after an export', async () => {
  const system = await load();
  await exportMoses(system, join(folder, 'out'));
  for (const each of [system, (await importMoses(join(folder, 'out/moses.ini'))).system]) {
    const [best] = new Translator(each).translate(['a', 'b']);
    expect(best.words).toEqual(['x', 'y']);
    expect(best.score).toBeCloseTo(TOTAL, 4);
    expect([each.distortionLimit, ...each.tables.map(({ limit }) => limit)]).toEqual([3, 20, 0]);
  }
});

test('files as people save them give the same system', async () => {
  const { arrays, message, parts } = (await load()).toPart();
  const messy = await load(
    (text) =>
      `\ufeff${text.replace('[feature]', '[Feature] # all').replace('KENLM', 'kenlm').replaceAll(' ', ' \t').replaceAll('\n', ' \r\n\r\n').trimEnd()}`,
  );
  expect(messy.toPart()).toMatchObject({ arrays, message, parts });
});

test.each([
  [
    'WordPenalty\n',
    'OpSequenceModel path=osm\n',
    /line 7: the feature OpSequenceModel is not supported/,
  ],
  ['wbe-msd', 'hier-mslr', /type=hier-mslr-bidirectional-fe-allff is not supported/],
  ['output-factor=0', 'output-factor=0,1', /output-factor=0,1 is not supported/],
  ['1 T 1', '0 T 1', /mapping "0 T 1" is not supported/],
  ['1 T 1\n', '', /has 2 tables, but \[mapping\] uses 1/],
  ['[mapping]', '[drop-unknown]\n[mapping]', /\[drop-unknown\] is not supported/],
  ['First= 1 2', 'First= 1', /First has 2 scores, but \[weight\] gives it 1/],
  ['LM1= ', 'LM1= 1\nLM2= ', /a weight for LM2/],
  ['Second= 3', 'Second= 1e308', /line 16: a weight must read/],
  ['table-limit=0', 'table-limit=4294967296', /table-limit=4294967296 is not supported/],
  ['Second= 3', 'Second= three', /line 16: a weight must read/],
  ['path=second', 'path=absent', /absent: no such file/],
  ['0.5 0.25 |||', '0.5 |||', /first, line 1: 1 scores where 2/],
  ['||| 0.125', '||| -2.1', /second, line 1: the score "-2.1"/],
  ['0-0', '0-1', /first, line 1: "0-1" is not a link/],
  ['\\data\\', 'mmap lm http', /binary KenLM file/],
])('%j changed to %j is refused', async (from, to, message) => {
  await expect(load((text) => text.replace(from, to))).rejects.toThrow(message);
});

test('damaged files give a message for the user, or a system with finite scores', async () => {
  const junk = [
    '',
    ' ',
    '\n',
    '|||',
    '=',
    '[',
    ']',
    '#',
    '-',
    '0',
    '9'.repeat(400),
    'NaN',
    '1e308',
  ];
  const damage = fc.record({
    file: fc.constantFrom('moses.ini', 'first', 'second', 'order'),
    place: fc.nat(),
    cut: fc.nat(12),
    put: fc.constantFrom(...junk, '__proto__', 'é', '\0'),
  });
  const outcomes = new Set<string>();
  await fc.assert(
    fc.asyncProperty(damage, async ({ file, place, cut, put }) => {
      const system = await load((text, name) => {
        const at = place % text.length;
        return name === file ? text.slice(0, at) + put + text.slice(at + cut) : text;
      }).catch((error: unknown) => {
        expect(error).toBeInstanceOf(NoisyError);
      });
      outcomes.add(typeof system);
      if (system)
        expect(isFinite(new Translator(system).translate(['a', 'b'])[0].score)).toBe(true);
    }),
    { numRuns: 400, seed: 1 },
  );
  expect(outcomes.size).toBe(2);
});

test('a huge ini file is refused', async () => {
  await expect(load((text) => ' '.repeat(300_000) + text)).rejects.toThrow(
    /may have \d+ characters/,
  );
});

test('a failed export leaves no folder and no part of a file', async () => {
  const before = readdirSync(folder);
  const failing = (function* (): Generator<string> {
    yield 'text';
    throw new Error('stopped');
  })();
  const files: [string, Iterable<string>][] = [
    ['whole', ['text']],
    ['cut', failing],
  ];
  await expect(writeFolder(join(folder, 'new'), files)).rejects.toThrow('stopped');
  expect(readdirSync(folder)).toEqual(before);
});

test('escaping leaves nothing special and can be undone', () => {
  const piece = fc.constantFrom(
    '|',
    '[',
    ']',
    '<',
    '>',
    '&',
    'amp;',
    'lt;',
    '#124;',
    '&quot;',
    'a',
  );
  fc.assert(
    fc.property(fc.string({ unit: piece }), (word) => {
      expect(escapeWord(word)).not.toMatch(/[|[\]<>]/);
      expect(unescapeText(escapeWord(word))).toBe(word);
    }),
    { numRuns: 2000 },
  );
});

test.each(['moses.ini', 'first', 'order'] as const)(
  'a damaged %s is refused, or gives a system that translates',
  async (name) => {
    await load();
    const read = async (bytes: Buffer) => {
      writeFileSync(join(folder, name), bytes);
      const { system } = await importMoses(join(folder, 'moses.ini'));
      expect(Number.isFinite(new Translator(system).translate(['a', 'b'])[0].score)).toBe(true);
    };
    await fuzz(FILES[name], read, 150);
  },
);
