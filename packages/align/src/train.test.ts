import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fromLines, splitTokens } from '@noisy-channel/corpus';
import {
  applyAligner,
  DIRECTIONS,
  lexiconOf,
  linksOfPair,
  loadAligner,
  MODEL_NAMES,
  PairAligner,
  readDictionary,
  saveAligner,
  scorePairs,
  Syntax,
  trainAligner,
} from './index.js';
import { agreement, cipher, corpusOf, linesOf } from './testing/corpora.js';

const folder = mkdtempSync(join(tmpdir(), 'align-'));
afterAll(() => rmSync(folder, { recursive: true }));

const { source, target, gold } = cipher(400);

describe.each(MODEL_NAMES)('%s', (model) => {
  test.each(DIRECTIONS)('finds the links of a cipher: %s', async (direction) => {
    const trained = await trainAligner(await corpusOf(source, target), { model, direction });
    expect(agreement(linesOf(trained), gold)).toBeGreaterThan(direction === 'both' ? 0.9 : 0.8);
  });

  test('gives the same links after saving, and the same for one pair at a time', async () => {
    const trained = await trainAligner(await corpusOf(source, target), { model });
    await saveAligner(join(folder, model), trained.aligner);
    const aligner = loadAligner(join(folder, model));
    const sources = [`nova ${source[0]}ette ${source[1]}`, '', ...source.slice(100, 130)];
    const targets = [`${target[0]} ${target[1]} nova`, 'x', ...target.slice(100, 130)];
    const corpus = await corpusOf(sources, targets);
    const applied = await applyAligner(aligner, corpus);
    expect(linesOf(applied).slice(1)).toEqual(['', ...linesOf(trained).slice(100, 130)]);

    const scores = await scorePairs(aligner, corpus);
    const single = new PairAligner(aligner);
    sources.forEach((line, pair) => {
      expect(single.align(splitTokens(line), splitTokens(targets[pair]))).toEqual({
        links: linksOfPair(applied.shards[0].load().links, pair),
        score: scores[pair],
      });
    });
    expect(scores.every(Number.isFinite)).toBe(true);
  });

  test('keeps the place of empty and overlong pairs, and aligns 1,000 tokens', async () => {
    const long = cipher(170, 9);
    const [first, second] = [long.source, long.target].map((lines) => lines.join(' '));
    expect(splitTokens(first).length).toBeGreaterThanOrEqual(1000);
    const warnings: string[] = [];
    const corpus = await corpusOf(
      ['', source[0], 'a '.repeat(2001), first, ...source],
      [target[0], '', 'b', second, ...target],
    );
    const trained = await trainAligner(corpus, { model, onWarning: (text) => warnings.push(text) });
    const lines = linesOf(trained);
    expect(lines.slice(0, 3)).toEqual(['', '', '']);
    expect(lines[3].split(' ').length).toBeGreaterThan(300);
    expect(agreement(lines.slice(4), gold)).toBeGreaterThan(0.85);
    expect(warnings).toEqual([expect.stringMatching(/^pair 3 has more than 2000 tokens/)]);
  });
});

test('counts co-occurrences', async () => {
  const corpus = await corpusOf(
    ['la maison', 'la maison blue', 'la fleur'],
    ['the house', 'the blue house', 'the flower'],
  );
  const trained = await trainAligner(corpus, { model: 'cooccurrence' });
  const entries = [...lexiconOf(trained.aligner)].flat();
  expect(entries).toEqual(
    expect.arrayContaining([
      expect.objectContaining({ source: 'la', target: 'the', count: 3, dice: 1 }),
      expect.objectContaining({ source: 'la', target: 'house', count: 2, dice: 0.8 }),
      expect.objectContaining({ source: 'maison', target: 'house', count: 2 }),
    ]),
  );
  expect(linesOf(trained)).toEqual(['0-0 1-1', '0-0 1-2 2-1', '0-0 1-1']);
});

describe('new words', () => {
  const trained = corpusOf(source, target).then((corpus) => trainAligner(corpus));
  const linksOf = async (first: string, second: string) =>
    linesOf(await applyAligner((await trained).aligner, await corpusOf([first], [second])));

  test('are linked by their spelling', async () => {
    expect(await linksOf('Président Zürich', 'zurich president')).toEqual(['0-1 1-0']);
  });

  test('are linked by a dictionary', async () => {
    const { aligner } = await trainAligner(await corpusOf(source, target), { model: 'diagonal' });
    const dictionary = await readDictionary(fromLines(['uu\tyyy\t0.5', '', 'vv ||| xxx']));
    const corpus = await corpusOf(['uu vv'], ['xxx yyy']);
    expect(linesOf(await applyAligner(aligner, corpus))).toEqual(['0-0 1-1']);
    expect(linesOf(await applyAligner(aligner, corpus, { dictionary }))).toEqual(['0-1 1-0']);
  });

  test('are learnt by adapting, which forgets nothing', async () => {
    const wider = cipher(300, 4, 150);
    const corpus = await corpusOf(wider.source, wider.target);
    const { aligner } = await trained;
    const adapted = await applyAligner(aligner, corpus, { adapt: true });
    const plain = agreement(linesOf(await applyAligner(aligner, corpus)), wider.gold);
    expect(agreement(linesOf(adapted), wider.gold)).toBeGreaterThan(plain + 0.03);
    const old = await applyAligner(adapted.aligner, await corpusOf(source, target));
    expect(agreement(linesOf(old), gold)).toBeGreaterThan(0.95);
  });
});

test('tags settle what the words cannot', async () => {
  const tagsOf = (lines: string[], tag: (word: string) => string) =>
    lines.map((line) => line.replace(/\S+/g, tag));
  const links = gold.map((line) => line.split(' ').map((link) => Number(link.split('-')[1])));
  const sourceTags = tagsOf(source, (word) => word[1]);
  const targetTags = target.map((line, pair) =>
    line
      .split(' ')
      .map((_, at) => sourceTags[pair].split(' ')[links[pair].indexOf(at)] ?? 'PART')
      .join(' '),
  );
  const rare = cipher(400, 1, 600);
  const mask = (lines: string[]) =>
    lines.map((line, pair) =>
      pair % 2 ? line : line.replace(/\S+/g, (word, at) => `${word[0]}${pair}_${at}`),
    );
  const corpus = await corpusOf(mask(source), mask(target));
  const [sourceSyntax, targetSyntax] = await Promise.all(
    [sourceTags, targetTags].map((lines) => Syntax.read(fromLines(lines))),
  );
  const plain = await trainAligner(corpus, { model: 'hmm' });
  const tagged = await trainAligner(corpus, { model: 'hmm', sourceSyntax, targetSyntax });
  expect(agreement(linesOf(tagged), gold)).toBeGreaterThan(agreement(linesOf(plain), gold) + 0.03);
  await expect(applyAligner(tagged.aligner, corpus)).rejects.toThrow(/trained with source tags/);
  const other = await corpusOf(rare.source.slice(1), rare.target.slice(1));
  await expect(trainAligner(other, { sourceSyntax })).rejects.toThrow(
    /line \d+: \d+ words, but line \d+ of source/,
  );
});

test('scores good pairs above shifted, truncated and copied ones', async () => {
  const { aligner } = await trainAligner(await corpusOf(source, target));
  const fresh = cipher(50, 6);
  const median = async (targets: string[]) =>
    (await scorePairs(aligner, await corpusOf(fresh.source, targets))).sort()[25];
  const good = await median(fresh.target);
  expect(good).toBeGreaterThan(1);
  expect(await median(fresh.target.toReversed())).toBeLessThan(0);
  expect(
    await median(fresh.target.map((line) => line.split(' ').slice(0, 2).join(' '))),
  ).toBeLessThan(0);
  expect(await median(fresh.source)).toBeLessThan(0);
});

test.each([
  [{ model: 'ibm9' }, /no model "ibm9"/],
  [{ direction: 'up' }, /no direction/],
  [{ iterations: 0.5 }, /whole number/],
  [{ threshold: NaN }, /above 0/],
  [{ threshold: 0.5, symmetrization: 'union' }, /takes no threshold/],
])('refuses the options %j', async (options, message) => {
  await expect(trainAligner(await corpusOf(['a'], ['b']), options as object)).rejects.toThrow(
    message,
  );
});
