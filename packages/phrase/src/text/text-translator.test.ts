import { Store } from '@noisy-channel/core';
import { fromLines, readCorpus, Vocabulary } from '@noisy-channel/corpus';
import { TextProfile, tokenize, tokenizedText } from '@noisy-channel/corpus/raw';
import { trainLanguageModel } from '@noisy-channel/lm';
import fc from 'fast-check';
import {
  Glossary,
  PhraseTableBuilder,
  SEARCHES,
  TextTranslator,
  TranslationSystem,
} from '../index.js';

const FRENCH = ['Le chat dort.', 'Voici le chat noir.', 'Le chien voit le chat et le chien.'];
const ENGLISH = ['The cat sleeps.', 'Here is the black cat.', 'The dog sees the cat and the dog.'];

// Some entries would lose, change or invent a number or a placeholder, and all are likely.
const ENTRIES = [
  ['le', 'the'],
  ['chat', 'cat'],
  ['chat', 'tomcat'],
  ['chien', 'dog'],
  ['noir', 'black'],
  ['dort', 'sleeps'],
  ['voit', 'sees'],
  ['.', '.'],
  ['2', 'two'],
  ['2 chat', 'cat'],
  ['voit {0}', 'sees {1}'],
  ['chien', '{0} dog'],
];

async function toySystem(raw: boolean) {
  const [source, target] = await Promise.all(
    [FRENCH, ENGLISH].map((lines) => readCorpus(tokenizedText(fromLines(lines)), new Store())),
  );
  const text = { source: TextProfile.learn(source), target: TextProfile.learn(target) };
  const [sourceVocabulary, targetVocabulary] = [new Vocabulary(), new Vocabulary()];
  const builder = new PhraseTableBuilder({ scoreColumns: 1, reorderingColumns: 0 });
  const add = (from: string, to: string, links: number[]) =>
    builder.add({
      source: from.split(' ').map((word) => sourceVocabulary.add(word)),
      target: to.split(' ').map((word) => targetVocabulary.add(word)),
      scores: [0],
      links,
    });
  for (const [from, to] of ENTRIES) add(from, to, [0, 0]);
  add('chat noir', 'black cat', [0, 1, 1, 0]);
  const model = await trainLanguageModel(text.target.truecaseCorpus(target, new Store()), {
    order: 2,
  });
  return new TextTranslator(
    TranslationSystem.create({
      sourceVocabulary,
      targetVocabulary,
      tables: [{ table: builder.build() }],
      languageModels: [{ model }],
      text: raw ? text : undefined,
    }),
  );
}

let translator: TextTranslator;
beforeAll(async () => (translator = await toySystem(true)));

const best = (line: string, glossary?: Glossary) =>
  translator.translate(line, { glossary }).translations[0].text;

test.each([
  ['Le chat noir dort.', 'The black cat sleeps.'],
  ['le  Chat dort', 'the cat sleeps'],
  ['LE CHAT DORT.', 'THE CAT SLEEPS.'],
  ['Le chat dort. Le chien dort.', 'The cat sleeps. The dog sleeps.'],
  ['<p>Le chat <b>noir</b> dort.</p>', '<p>The <b>black</b> cat sleeps.</p>'],
  ['Le chien voit {0}.', 'The dog sees {0}.'],
  ['<br/>', '<br/>'],
  [' ', ''],
])('%s', (line, expected) => {
  expect(best(line)).toBe(expected);
});

test.each(SEARCHES)('every translation meets every constraint under %s', (search) => {
  const glossary = new Glossary([{ source: 'chat noir', target: 'Void-Cat' }]);
  const kept = ['2', '3.5', '{0}', '%s', 'https://example.org/a'];
  const words = fc.array(fc.constantFrom('le', 'chat', 'noir', 'chien', 'voit', ...kept), {
    maxLength: 6,
  });
  const isKept = (token: string) => kept.includes(token) || token === '{1}';
  fc.assert(
    fc.property(words, (words) => {
      const line = words.join(' ');
      for (const { text } of translator.translate(line, { search, glossary, nbest: 5 })
        .translations) {
        expect(tokenize(text).filter(isKept).sort()).toEqual(words.filter(isKept).sort());
        expect(text.split('Void-Cat')).toHaveLength(line.split('chat noir').length);
      }
    }),
  );
});

test("a paragraph's list is the best of all combinations of its sentences' lists", () => {
  const sentences = ['Le chat dort.', 'Le chien voit le chat.'];
  const [first, second] = sentences.map(
    (line) => translator.translate(line, { nbest: 6 }).translations,
  );
  const sums = first.flatMap((one) => second.map((other) => one.score + other.score));
  const { translations, sourceWords } = translator.translate(sentences.join(' '), { nbest: 6 });
  expect(translations.map(({ score }) => score)).toEqual(
    sums.sort((left, right) => right - left).slice(0, 6),
  );
  const { words, alignment, features } = translations[0];
  expect(alignment.map(([source, target]) => `${sourceWords[source]} ${words[target]}`)).toContain(
    'chien dog',
  );
  expect(features.LM0[0]).toBeCloseTo(first[0].features.LM0[0] + second[0].features.LM0[0], 9);
});

test('glossary terms match by length, then by case', async () => {
  const rows = [
    'chat\tpuss',
    '',
    'le chat dort\tnap time',
    'Chien\tRex',
    'Dr. Noir\tDr Black',
    'voit\tnpm',
  ];
  const glossary = await Glossary.read(fromLines(rows));
  expect(best('le chat dort', glossary)).toBe('nap time');
  expect(best('le Chat', glossary)).toBe('the puss');
  expect([best('le chien', glossary), best('le Chien', glossary)]).toEqual(['the dog', 'the Rex']);
  expect([best('Dr. Noir dort.', glossary), best('Voit', glossary)]).toEqual([
    'Dr Black sleeps.',
    'npm',
  ]);
  expect(glossary.termsIn('(Chat), chien')).toEqual([{ source: 'chat', target: 'puss' }]);
  await expect(Glossary.read(fromLines(['a\tb', 'c\t'], 'terms'))).rejects.toThrow(
    /terms, line 2: .*empty side/,
  );
});

test('a term with ß matches in capitals, but not a word with ss', () => {
  const glossary = new Glossary([{ source: 'maße', target: 'size' }]);
  const found = ['Maße', 'MASSE', 'Masse'].map((line) => glossary.termsIn(line).length);
  expect(found).toEqual([1, 1, 0]);
});

test('a glossary of any text is refused clearly, or every term in it is found', async () => {
  const piece = fc.constantFrom(
    'a',
    'B',
    'ß',
    'é',
    '1',
    '-',
    '.',
    '"',
    ' ',
    '\t',
    '\t',
    '{0}',
    '猫',
  );
  const row = fc.array(piece, { maxLength: 7 }).map((pieces) => pieces.join(''));
  await fc.assert(
    fc.asyncProperty(fc.array(row, { maxLength: 3 }), async (rows) => {
      const glossary = await Glossary.read(fromLines(rows, 'terms')).catch((error: Error) => {
        expect(error.message).toMatch(/^terms, line \d: /);
      });
      for (const row of glossary ? rows : []) {
        const source = row.split('\t').find((cell) => cell.trim() !== '');
        if (source && !source.includes('""')) expect(glossary?.termsIn(source)).not.toEqual([]);
      }
    }),
    { numRuns: 300 },
  );
});

test('a tokenised system takes every token as a word', async () => {
  const glossary = new Glossary([{ source: 'chien', target: 'hound ,' }]);
  const [{ words }] = (await toySystem(false)).translate('<b> Le chien |||', {
    glossary,
  }).translations;
  expect(words.toSorted()).toEqual([',', '<b>', 'Le', 'hound', '|||']);
});
