import { expectRefusal, workspace } from '../testing/noisy.js';

const { write, read, noisy } = workspace();

const WORDS = [
  'le the',
  'chat cat',
  'voit sees',
  'un a',
  'chien dog',
  'mange eats',
  'oiseau bird',
  '| __proto__',
  '<s> 🙂',
];
const sentences = Array.from({ length: 300 }, (_, pair) =>
  [pair, pair / 3 + 1, pair / 27 + 5, pair * 7 + 3].map((value) =>
    WORDS[Math.floor(value) % WORDS.length].split(' '),
  ),
);
const [french, english] = [0, 1].map((side) =>
  sentences.map((words) => words.map((word) => word[side]).join(' ')),
);
write('fr', french.join('\n'));
write('en', english.join('\n'));
const trained = noisy(['align', 'train', 'fr', 'en', '-o', 'model', '--threads', '1']);

test('one file of pairs, as Windows saves it, gives the links of two', () => {
  expect(trained.stdout.split('\n')).toHaveLength(301);
  expect(trained.stdout).toMatch(/^0-0 1-1 2-2 3-3\n/);
  const pairs = french.map((line, pair) => `${line}\t|||  ${english[pair]}\r\n`).join('');
  expect(noisy(['align', 'train', '-'], `\ufeff${pairs}`).stdout).toBe(trained.stdout);
});

test('the model does not depend on the number of threads', () => {
  for (const [name, lines] of [
    ['long.fr', french],
    ['long.en', english],
  ] as const) {
    write(
      name,
      lines.map((_, pair) => [...lines, ...lines].slice(pair, pair + 15).join(' ')).join('\n'),
    );
  }
  const [one, three] = ['1', '3'].map((threads) => {
    const { stdout } = noisy([
      'align',
      'train',
      'long.fr',
      'long.en',
      '-o',
      'long',
      '--threads',
      threads,
    ]);
    return Buffer.concat([Buffer.from(stdout), read('long')]);
  });
  expect(one.equals(three)).toBe(true);
});

test('apply and score keep every line in its place', () => {
  const pairs = 'le chat ||| the cat\n\n ||| dog\nle chat ||| bird eats\n';
  expect(noisy(['align', 'apply', 'model', '-', '--confidence'], pairs).stdout).toMatch(
    /^0-0:[\d.]+ 1-1:[\d.]+\n\n\n.*\n$/,
  );
  const scores = noisy(['align', 'score', 'model', '-'], pairs)
    .stdout.trim()
    .split('\n')
    .map(Number);
  expect(scores.slice(1, 3)).toEqual([-100, -100]);
  expect(scores[0]).toBeGreaterThan(scores[3] + 1);
});

test('the lexicon can be read back as a dictionary', () => {
  const { stdout } = noisy(['align', 'lexicon', 'model', '--top', '1']);
  expect(stdout.match(/^\S+\t\S+/gm)?.sort()).toEqual(
    WORDS.map((pair) => pair.replace(' ', '\t')).sort(),
  );
  const args = ['align', 'train', write('new', 'chat chien ||| dog cat'), '--dictionary', '-'];
  expect(noisy(args, stdout).stdout).toBe('0-1 1-0\n');
});

test('show draws links over gold ones, and words stay text', () => {
  const args = [
    'align',
    'show',
    write('pair', 'a <b> ||| x&y z'),
    write('links', '0-0 1-0'),
    '--gold',
    write('gold', '0-0 0?1 1-1'),
  ];
  expect(noisy(args).stdout).toMatch(/^■ ○ a\nx □ <b>\n│ └ z\n└ x&y\n/);
  expect(noisy([...args, '--svg', '-']).stdout).toMatch(/>&#60;b&#62;<[^]*>x&#38;y</);
  expect(noisy(['eval', 'aer', 'gold', 'links']).stdout).toBe(
    '50.00 (precision 50.00, recall 50.00)\n',
  );
  expectRefusal(
    noisy(['align', 'show', 'pair', write('wide', '0-2')]),
    /wide, line 1: 0-2 lies outside/,
  );
});

test('filter gives each rejected pair its reason', () => {
  const pairs = [
    ['le  chat voit', 'the cat sees', ''],
    ['le chat voit', 'the cat sees', 'duplicate'],
    ['', 'dog', 'empty'],
    ['un chien', 'Un chien', 'copy'],
    ['un', 'a '.repeat(9), 'length-ratio'],
    ['un '.repeat(300), 'a '.repeat(300), 'too-long'],
    ['le chat voit', 'bird\teats dog', 'low-score'],
  ];
  const [source, target] = [0, 1].map((side) =>
    write(`mixed${side}`, pairs.map((pair) => pair[side]).join('\n')),
  );
  const { stdout } = noisy([
    'corpus',
    'filter',
    source,
    target,
    '--model',
    'model',
    '-o',
    'clean',
    '--json',
  ]);
  expect(JSON.parse(stdout)).toMatchObject({ kept: 1, duplicate: 1, 'low-score': 1 });
  expect(`${read('clean.source')}${read('clean.target')}`).toBe('le  chat voit\nthe cat sees\n');
  const rows = read('clean.rejected.tsv')
    .toString()
    .trim()
    .split('\n')
    .map((row) => row.split('\t'));
  expect(rows.map((row) => [row[0], row[1], row.length])).toEqual(
    pairs.slice(1).map((pair, index) => [String(index + 2), pair[2], 5]),
  );
});

test.each([
  [['train', '-'], 'a ||| b\nno separator\n', /standard input, line 2: there is no " \|\|\| "/],
  [['train', '-'], 'a ||| b ||| c\n', /line 1: there is more than one/],
  [['train', 'fr', '-', '-o', 'model'], 'one line\n', /differ in length/],
  [['score', 'model', 'fr', '-'], 'one line\n', /fr has 300 lines and standard input has 1/],
  [['apply', 'fr', 'fr', 'en'], '', /not a .*model/],
  [['train', 'fr', 'en', '--dictionary', '-'], 'le,the\n', /line 1: expected a source term/],
])('refuses align %j', (args, input, cause) => {
  const before = read('model');
  expectRefusal(noisy(['align', ...args], input), cause);
  expect(read('model').equals(before)).toBe(true);
});
