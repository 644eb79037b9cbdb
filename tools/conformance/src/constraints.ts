import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { Random } from '@noisy-channel/core';
import { SEARCHES } from '@noisy-channel/phrase';
import { data, noisy, scratch } from './harness.js';

const TRAINING_PAIRS = 2000;
const TEST_LINES = 100;
/** A* is slow on long sentences. */
const LONGEST = 10;

/** None of these is what the system would choose. */
const GLOSSARY = new Map([
  ['Mann', 'gentleman'],
  ['Frau', 'Lady Zed'],
  ['Hund', 'hound'],
  ['Männer', 'fellows'],
  ['kleines Mädchen', 'lassie'],
  ['Straße', 'thoroughfare'],
]);
const VERBATIM = ['{0}', '{{name}}', '%s', '%1$d', '2', '1,250.75', 'https://example.org/a?b=1'];

function linesOf(name: string): string[] {
  return readFileSync(data('multi30k/raw', name), 'utf8').trimEnd().split('\n');
}

function write(name: string, lines: readonly string[]): string {
  writeFileSync(scratch(name), lines.map((line) => `${line}\n`).join(''));
  return scratch(name);
}

function count(text: string, part: string): number {
  const escaped = part.replace(/[^\p{L}\p{N} ,=:%<>]/gu, '\\$&');
  const edge = /^[\p{L}\p{N}]/u.test(part) ? String.raw`[\p{L}\p{N}]|\d[.,]` : '$^';
  return text.match(new RegExp(`(?<!${edge})${escaped}(?![\\p{L}\\p{N}])`, 'giu'))?.length ?? 0;
}

/** The sentence with one of its words in tags, and a placeholder, number or address among them. */
function withConstraints(sentence: string, random: Random): string {
  const words = sentence.split(' ');
  const tagged = random.below(words.length - 1);
  words[tagged] = `<b>${words[tagged]}</b>`;
  words.splice(random.below(words.length), 0, VERBATIM[random.below(VERBATIM.length)]);
  return words.join(' ');
}

void test('glossary terms, placeholders, numbers and tags come through', async (context) => {
  const system = scratch('constraints.noisy');
  const texts = ['de', 'en'].map((side) =>
    write(`constraints.${side}`, linesOf(`train.${side}`).slice(0, TRAINING_PAIRS)),
  );
  noisy('mt', 'train', ...texts, '-o', system);
  const glossary = write(
    'glossary.tsv',
    [...GLOSSARY].map((term) => term.join('\t')),
  );
  const random = new Random(1);
  const lines = linesOf('test2016.de')
    .filter((line) => line.split(' ').length <= LONGEST)
    .slice(0, TEST_LINES)
    .map((line) => withConstraints(line, random));
  const input = write('constraints.input', lines);

  for (const search of SEARCHES) {
    await context.test(search, (inner) => {
      const output = noisy(
        'mt',
        'translate',
        system,
        input,
        '--glossary',
        glossary,
        '--search',
        search,
      );
      const translations = output.trimEnd().split('\n');
      let checked = 0;
      lines.forEach((line, index) => {
        const translation = translations[index];
        assert.match(translation, /^[^<]*<b>[^<]*<\/b>[^<]*$/, line);
        const [from, to] = [line, translation].map((text) => text.replace(/<\/?b>/g, ''));
        for (const [source, target] of [...GLOSSARY, ...VERBATIM.map((text) => [text, text])]) {
          const wanted = count(from, source);
          assert.ok(count(to, target) >= wanted, `"${translation}" lacks ${target}: ${line}`);
          checked += wanted;
        }
      });
      assert.ok(checked > lines.length);
      inner.diagnostic(`${checked + lines.length} constraints met`);
    });
  }
});
