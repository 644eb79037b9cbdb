import { expectRefusal, workspace } from '../../testing/noisy.js';

const { noisy, read, write } = workspace();
const lm = (line: string, input?: string) => noisy(['lm', ...line.split(' ')], input);

beforeAll(() => {
  write('train.txt', 'the cat sat\nthe cat ran\nthe dog sat\na cat sat\n');
  expect(lm('train train.txt -o m.noisy --order 3').status).toBe(0);
});

test('a model scores alike in every form, and lines keep their place', () => {
  const scores = (model: string) =>
    lm(`score ${model} -`, 'the cat sat\n\nthe bird\n').stdout.trimEnd().split('\n').map(Number);
  lm('convert m.noisy m.arpa.gz');
  lm('convert m.arpa.gz small.noisy --compact --threads 1');
  const expected = scores('m.noisy');
  expect(expected.map(Math.sign)).toEqual([-1, -1, -1]);
  expect(scores('small.noisy')).toEqual(expected.map((score) => expect.closeTo(score, 5)));
  expect(
    JSON.parse(lm('perplexity m.arpa.gz --json', 'the cat sat\n\nthe bird\n').stdout),
  ).toMatchObject({
    perplexity: expect.closeTo(10 ** (-expected.reduce((sum, score) => sum + score) / 8), 3),
    tokens: 8,
    oov: 1,
  });
});

test('score --words, predict, sample, prune and mix print their results', () => {
  expect(lm('score m.noisy --words', 'the bird\n').stdout).toMatch(
    /^-\S+\tthe 2 -\S+\tbird 1 -\S+\t<\/s> 1 -\S+\n$/,
  );
  expect(lm('predict m.noisy --top 2', 'the\n').stdout).toMatch(/^cat -\S+\tdog -\S+\n$/);
  expect(lm('sample m.noisy --count 3').stdout.split('\n')).toHaveLength(4);
  expect(lm('prune m.noisy -o p.arpa --threshold 0.5').stdout).toMatch(/3-grams: 0 of 10/);
  const { weights } = JSON.parse(
    lm('mix m.noisy p.arpa -o x.noisy --heldout train.txt --json').stdout,
  );
  expect(weights[0]).toBeGreaterThan(0.9);
});

test('threads do not change the file', () => {
  write(
    'long.txt',
    Array.from({ length: 70_000 }, (_, line) => `a b${line % 97} a c${line % 1009} a\n`).join(''),
  );
  for (const threads of [1, 3]) lm(`train long.txt -o ${threads}.noisy --threads ${threads}`);
  expect(read('3.noisy').equals(read('1.noisy'))).toBe(true);
});

test('bad input is refused and the old output stays', () => {
  const before = read('m.noisy');
  expectRefusal(lm(`train ${write('blank.txt', '\n')} -o m.noisy`), /blank.txt is empty/);
  expectRefusal(
    lm('convert train.txt m.noisy'),
    /train.txt .* neither an ARPA file nor a model file/,
  );
  expectRefusal(lm(`score ${write('cut.noisy', before.subarray(0, 500))} train.txt`), /cut short/);
  expectRefusal(lm('train train.txt -o m.arpa --compact'), /cannot be compact/);
  expect(read('m.noisy').equals(before)).toBe(true);
});
