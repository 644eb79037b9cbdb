import { Store } from '@noisy-channel/core';
import { fromLines, readCorpus, sentenceAt } from '../index.js';
import {
  capitalize,
  detokenize,
  splitSentences,
  TextProfile,
  tokenize,
  tokenizedText,
} from '../raw.js';

const TEXT = [
  'The ferry to Oslo leaves at approx. noon.',
  'Oslo is far. The trip is approx. a day, says the iPhone.',
  '"The sea is calm."',
];

async function learn(lines = TEXT) {
  const corpus = await readCorpus(tokenizedText(fromLines(lines)), new Store());
  return { corpus, profile: TextProfile.fromPart(TextProfile.learn(corpus).toPart()) };
}

test('the first word of each sentence gets its usual spelling', async () => {
  const { profile } = await learn();
  expect(detokenize(profile.truecase(tokenize('"The Sea." OSLO? Unseen. IPhone')))).toBe(
    '"the Sea." Oslo? Unseen. iPhone',
  );
  expect(profile.capitalizes).toBe(true);
  expect((await learn(TEXT.map((line) => line.toLowerCase()))).profile.capitalizes).toBe(false);
});

test('a corpus is truecased as its lines would be', async () => {
  const { corpus, profile } = await learn();
  const recased = profile.truecaseCorpus(corpus, new Store());
  const lines = TEXT.map((_, line) =>
    Array.from(sentenceAt(recased.slice(0, TEXT.length), line), (id) =>
      recased.vocabulary.word(id),
    ),
  );
  expect(lines).toEqual(TEXT.map((line) => profile.truecase(tokenize(line))));
});

test.each([
  ['"élan" now', '"Élan" now'],
  ['iPhone sales', 'iPhone sales'],
  ['{name} left', '{name} left'],
  ['www.example.org is down', 'www.example.org is down'],
  ['3 dogs', '3 dogs'],
])('capitalising %s', (text, expected) => {
  expect(detokenize(capitalize(tokenize(text)))).toBe(expected);
});

test.each([
  [['It is far.', '"Is it?"', '(Yes!)', 'Go.']],
  [['Ask Dr. X. Watson at approx. Noon on 3. May, "Why?" he said.', 'Fine']],
  [['我们喜欢音乐。', '你呢？']],
])('a paragraph splits into %j', async (sentences) => {
  const { profile } = await learn();
  expect(
    splitSentences(tokenize(sentences.join(/^\w/.test(sentences[0]) ? ' ' : '')), profile).map(
      detokenize,
    ),
  ).toEqual(sentences);
});
