import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expectRefusal, workspace } from '../testing/noisy.js';

const { folder, write, read, noisy } = workspace();

const NOUNS = [
  'hund dog',
  'katze cat',
  'haus house',
  'baum tree',
  '| |',
  '||| |||',
  '[x] [x]',
  '<s> <s>',
  '__proto__ __proto__',
  '🙂 🙂',
  '&lt; &lt;',
];
const VERBS = ['sieht sees', 'mag likes', 'sucht seeks'];

const pairs = NOUNS.flatMap((subject, row) =>
  NOUNS.map((object, column) =>
    [0, 1].map((side) =>
      ['der the', subject, VERBS[(row + column) % 3], 'ein a', object]
        .map((words) => words.split(' ')[side])
        .join(' '),
    ),
  ),
);
const lines = (rows: string[]) => rows.map((row) => `${row}\n`).join('');
const source = write('train.de', lines(pairs.map(([text]) => text)));
const target = write('train.en', lines(pairs.map(([, text]) => text)));

function run(...args: string[]) {
  const result = noisy(['mt', ...args]);
  expect(result).toMatchObject({ status: 0 });
  return result;
}

const translate = (system: string, text: string, ...more: string[]) =>
  noisy(['mt', 'translate', system, '--threads', '1', ...more], text).stdout;

beforeAll(() => run('train', source, target, '-o', 'plain.noisy', '--tokenized', '--threads', '1'));

test('a tuned system is the same file with 1, 2 and 5 threads', () => {
  const [one, ...others] = ['1', '2', '5'].map((threads) => {
    const tuning = ['--hold-out', '20', '--rounds', '2', '--threads', threads];
    expect(
      run('train', source, target, '-o', 'tuned.noisy', '--tokenized', ...tuning).stderr,
    ).toMatch(/BLEU/);
    return read('tuned.noisy');
  });
  for (const other of others) expect(other.equals(one)).toBe(true);
});

test('pairs that were held out for tuning are in the finished system', () => {
  const own = (word: string) => lines([...Array(12).keys()].map((at) => `${word}${at}`));
  const files = [write('own.de', own('wort')), write('own.en', own('word'))];
  run('train', ...files, '-o', 'own.noisy', '--tokenized', '--hold-out', '4', '--threads', '1');
  expect(translate('own.noisy', own('wort'))).toBe(own('word'));
});

test('words that are special to Moses translate alike before and after export and import', () => {
  const text =
    'der ||| sieht ein <s>\n\nder [x] mag ein &lt;\nder 🙂 sucht ein __proto__\nder | mag ein baumhaus\n';
  expect(translate('plain.noisy', text)).toBe(
    'the ||| sees a <s>\n\nthe [x] likes a &lt;\nthe 🙂 seeks a __proto__\nthe | likes a tree house\n',
  );
  expect(run('export', 'plain.noisy', '-o', 'moses').stderr).toMatch(/&#124;/);
  const table = gunzipSync(read('moses/phrase-table.gz')).toString().trimEnd().split('\n');
  for (const line of table) expect(line.split('|||')).toHaveLength(7);
  run('import', 'moses/moses.ini', '-o', 'back.noisy');
  const [before, after] = ['plain.noisy', 'back.noisy'].map((system) =>
    translate(system, text, '--json')
      .trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line)),
  );
  expect(after.map(({ text }) => text)).toEqual(before.map(({ text }) => text));
  after.forEach(({ score }, line) => expect(score).toBeCloseTo(before[line].score, 3));
});

test('raw text, a TSV file, a dictionary and more target text make one system', () => {
  const sentence = (text: string) => `${text[0].toUpperCase()}${text.slice(1)}.`;
  const plain = pairs.filter(([text]) => /^[a-z ]+$/.test(text));
  const rows = [
    ...plain.map((pair) => pair.map(sentence).join('\t')),
    'Allein.\t',
    `Ja\t${'yes '.repeat(10)}`,
  ];
  const { stderr } = run(
    ...['train', write('pairs.tsv', lines(rows)), '-o', 'raw.noisy', '--threads', '1'],
    ...[
      '--dictionary',
      write('words.tsv', 'igel\thedgehog\r\n\r\nauf wieder sehen\tbye\n'),
      '--max-singleton-length',
      '1',
    ],
    ...['--lm-text', write('more.en', 'The hedgehog sees a tree.\n')],
  );
  expect(stderr).toMatch(
    /skipped 2 of 18 pairs.*1 with an empty side \(first: pair 17\), 1 with one side/,
  );
  expect(translate('raw.noisy', 'Der igel sieht ein baum.\n')).toBe('The hedgehog sees a tree.\n');
  expect(translate('raw.noisy', 'auf wieder sehen\n')).toBe('bye\n');
  run('tune', 'raw.noisy', 'pairs.tsv', '-o', 'raw.noisy', '--rounds', '1', '--threads', '1');
  expect(noisy(['inspect', 'raw.noisy']).stdout).toMatch(/devSource: [0-9a-f]{64}/);
});

test.each([
  [[source, write('short.en', 'a\n')], /differ in length/],
  [[source, 'missing.en'], /missing.en: no such file/],
  [[write('empty.de', ''), target], /empty.de is empty/],
  [
    [write('latin.de', Buffer.from('gr\xfcn\n', 'latin1')), target],
    /latin.de, line 1: invalid UTF-8/,
  ],
  [
    [write('a.de', 'a\n\n'), write('a.en', '\nb\n')],
    /no pair .* can be used: 2 with an empty side/,
  ],
  [[source, target, '--dev', source, 'short.en'], /differ in length/],
  [[source, target, '--hold-out', '100'], /Hold out at most half/],
  [[source, target, '--without', 'magic'], /no addition "magic"/],
])('training on %j is refused, and the old system stays', (args, cause) => {
  write('old.noisy', 'old');
  expectRefusal(noisy(['mt', 'train', '-o', 'old.noisy', '--tokenized', ...args]), cause);
  expect(read('old.noisy').toString()).toBe('old');
});

test('a cut or foreign system is refused before anything is written', () => {
  write('cut.noisy', read('plain.noisy').subarray(0, 5000));
  expectRefusal(noisy(['mt', 'export', 'cut.noisy', '-o', 'nothing']), /cut.noisy/);
  expectRefusal(
    noisy(['mt', 'tune', source, source, target, '-o', 'nothing']),
    /not a Noisy Channel model/,
  );
  expect(existsSync(join(folder, 'nothing'))).toBe(false);
});

test("phrase train writes Moses' tables into a folder, and keeps what else is there", () => {
  mkdirSync(join(folder, 'tables'));
  write('tables/notes', 'mine');
  const files = [write('p.de', 'a b\n'), write('p.en', 'x\n'), write('p.links', '0-0\n')];
  noisy(['phrase', 'train', ...files, '-o', 'tables', '--format', 'moses', '--smoothing', 'none']);
  expect(gunzipSync(read('tables/phrase-table.gz')).toString()).toBe(
    'a b ||| x ||| 0.5 1 1 1 ||| 0-0 ||| 2 1 1 ||| |||\na ||| x ||| 0.5 1 1 1 ||| 0-0 ||| 2 1 1 ||| |||\n',
  );
  expect(read('tables/notes').toString()).toBe('mine');
});

test('a lattice is written for Graphviz or for OpenFst', () => {
  const lattice = (...more: string[]) => run('lattice', 'plain.noisy', 'der hund', ...more).stdout;
  expect(lattice('--margin', '0')).toMatch(/^digraph \{[^]*label="(the )?dog \//);
  expect(lattice('--format', 'openfst', '--symbols', 'words.txt')).toMatch(/^0\t1\t<eps>\t0\n/);
  expect(read('words.txt').toString()).toMatch(/^dog\t\d+$/m);
});
