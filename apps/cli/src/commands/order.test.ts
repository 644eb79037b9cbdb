import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expectRefusal, workspace } from '../testing/noisy.js';

const { folder, write, noisy } = workspace();

const text = write('text', 'she lives in new york\nhe lives in york\nshe sleeps\n'.repeat(5));
const run = (model: string, bags: string, ...options: string[]) =>
  noisy(['order', 'run', model, '--threads', '1', ...options], bags);

beforeAll(() => {
  const options = ['--method', 'ngram,classes', '--lowercase', '--dev', text, '--threads', '1'];
  expect(noisy(['order', 'train', text, '-o', 'model', ...options]).status).toBe(0);
});

test('keeps every line, and each word as it was typed', () => {
  expect(run('model', '\ufeffYork  in\tlives She new\r\n\r\nsleeps she').stdout).toBe(
    'She lives in new York\n\nshe sleeps\n',
  );
});

test('orders by a plain language model, and keeps phrases together', () => {
  expect(noisy(['lm', 'train', text, '-o', 'lm.arpa', '--threads', '1']).status).toBe(0);
  const options = ['--phrases', '--search', 'astar', '--json'];
  expect(JSON.parse(run('lm.arpa', '[[ in york ]] he lives', ...options).stdout)).toMatchObject({
    text: 'he lives in york',
    optimal: true,
  });
  expect(run('lm.arpa', '[[ york in ]] he lives', '--phrases').stdout).toContain('york in');
});

test('refuses bad input with its line, and writes no model', () => {
  const treebank = write('bad.conllu', '# text = a\n1\ta\t_\tX\t_\t_\t5\troot\t_\t_\n');
  expectRefusal(noisy(['order', 'train', treebank, '-o', 'none']), /bad.conllu, line 2: HEAD is 5/);
  expect(existsSync(join(folder, 'none'))).toBe(false);
  expectRefusal(run('model', '[[ she', '--phrases'), /line 1: the brackets do not pair up/);
  expectRefusal(
    noisy(['mt', 'train', text, text, '-o', 'none', '--order-model', 'model']),
    /only once it is tuned/,
  );
});
