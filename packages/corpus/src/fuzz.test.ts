import { gzipSync } from 'node:zlib';
import { fuzz } from '@noisy-channel/core/testing/fuzz';
import { readConllu, readLines, ROOT } from './index.js';
import { readTmx } from './raw/tmx.js';
import { readTsv } from './raw/tsv.js';

const file = (name: string, bytes: Uint8Array) => ({ name, open: () => [bytes] });

test('damaged text keeps every line feed', () =>
  fuzz('één\r\ntwee 😀\n\ndrie\n', async (bytes) => {
    const expected = new TextDecoder('utf-8', { fatal: true });
    const lines = await readLines(file('text', bytes));
    expect(lines).toEqual(
      expected
        .decode(bytes)
        .replace(/([^\n])$/, '$1\n')
        .split(/\r?\n/)
        .slice(0, -1),
    );
  }));

test('damaged gzip data never gives other text', () => {
  const whole = gzipSync('one two three\n'.repeat(3));
  return fuzz(whole, async (bytes) => {
    const gzipped = Buffer.concat([whole.subarray(0, 2), bytes.subarray(2)]);
    expect(await readLines(file('text.gz', gzipped))).toEqual(Array(3).fill('one two three'));
  });
});

test('damaged CoNLL-U gives only trees', () => {
  const rows = [
    '# text = Dogs cannot fly',
    '1 Dogs dog NOUN NNS _ 4 nsubj _ _',
    '2-3 cannot _ _ _ _ _ _ _ _',
    '2 can can AUX MD _ 4 aux _ _',
    '3 not not PART RB _ 4 advmod _ _',
    '4 fly fly VERB VB _ 0 root _ _',
    '4.1 fly _ _ _ _ _ _ _ _',
  ];
  const sentence = `${rows.join('\n').replaceAll(' ', '\t')}\n\n`;
  return fuzz(sentence.repeat(2), async (bytes) => {
    for (const words of await readConllu(file('trees.conllu', bytes))) {
      const heads = words.map(({ head }) => head ?? ROOT);
      const tops = words.reduce(
        (above) => above.map((at) => (at === ROOT ? at : heads[at])),
        heads,
      );
      expect(tops).toEqual(words.map(() => ROOT));
    }
  });
});

async function pairsOf(batches: AsyncIterable<string[][]>) {
  const pairs = [];
  for await (const batch of batches) pairs.push(...batch);
  return pairs;
}

test('a damaged TSV file gives one pair for each line', () =>
  fuzz('Ein Haus.\tA house.\n"Sag ""ja"""\tSay yes\n\nGeh!\tGo!\n', async (bytes) => {
    const pairs = await pairsOf(readTsv(file('pairs.tsv', bytes)));
    expect(pairs).toHaveLength((await readLines(file('pairs.tsv', bytes))).length);
  }));

test('a damaged TMX file gives one pair for each unit', () => {
  const side = (language: string) =>
    `<tuv xml:lang="${language}"><seg>A &amp; <ph>x</ph>B</seg></tuv>`;
  const units = `<tu>${side('de')}${side('en')}</tu>\n`.repeat(2);
  return fuzz(`<tmx><header srclang="de"/><body>\n${units}</body></tmx>`, async (bytes) => {
    const pairs = await pairsOf(readTmx(file('pairs.tmx', bytes)));
    expect(pairs).toHaveLength(String(bytes).split('</tu>').length - 1);
  });
});
