import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { formatMosesNbest, loadSystem, Translator, type Translation } from '@noisy-channel/phrase';
import { assertClose, data, noisy, scratch } from './harness.js';

/** Moses prints six digits. */
const TOLERANCE = 0.001;
const OUTPUTS = ['moses.default', 'moses2.default', 'moses2.cube400', 'moses2.cube10000'];
const SYSTEM = scratch('moses-decode.noisy');

interface NbestLine {
  sentence: number;
  text: string;
  features: Map<string, number[]>;
  score: number;
  segmentation?: string;
  alignment?: string;
}

function reference(name: string): string {
  return data('reference/moses-decode', name);
}

function linesOf(text: string): string[] {
  return text.trimEnd().split('\n');
}

function parseNbest(line: string): NbestLine {
  const fields = line.split('|||').map((field) => field.trim());
  const features = new Map<string, number[]>();
  for (const [, name, values] of fields[2].matchAll(/(\S+)= ([^=]+)(?: |$)/g)) {
    features.set(name, values.split(' ').map(Number));
  }
  const [sentence, text, , score, segmentation, alignment] = fields;
  return {
    sentence: Number(sentence),
    text,
    features,
    score: Number(score),
    segmentation,
    alignment,
  };
}

function mosesOutput(name: string): NbestLine[] {
  return linesOf(readFileSync(reference(`${name}.nbest`), 'utf8')).map(parseNbest);
}

function bestOfMoses(): number[] {
  const best: number[] = [];
  for (const { sentence, score } of OUTPUTS.flatMap(mosesOutput)) {
    best[sentence] = Math.max(best.at(sentence) ?? -Infinity, score);
  }
  return best;
}

function translate(...options: string[]): Translation[] {
  const output = noisy('mt', 'translate', SYSTEM, reference('input.de'), '--json', ...options);
  return linesOf(output).map((line) => JSON.parse(line) as Translation);
}

/** Each of a derivation's phrases, as its source positions and its words. */
function phrasesOf({ text, segmentation = '' }: NbestLine): Set<string> {
  const words = text.split(' ');
  const bounds = (range: string): [number, number] => {
    const ends = range.split('-').map(Number);
    return [ends[0], ends[ends.length - 1] + 1];
  };
  return new Set(
    segmentation.split(' ').map((phrase) => {
      const [source, target] = phrase.split('=').map(bounds);
      return [...source, ...words.slice(...target)].join(' ');
    }),
  );
}

void test("decoding Moses' model", async (context) => {
  noisy('mt', 'import', reference('moses.ini'), '-o', SYSTEM);

  await context.test('the same derivation has the same features, total, phrases and links', () => {
    const system = loadSystem(SYSTEM);
    const translator = new Translator(system);
    const input = linesOf(readFileSync(reference('input.de'), 'utf8'));
    for (const theirs of mosesOutput('moses.default')) {
      const phrases = phrasesOf(theirs);
      const allows = (start: number, end: number, target: Int32Array): boolean => {
        const words = Array.from(target, (word) => system.targetVocabulary.word(word));
        return phrases.has([start, end, ...words].join(' '));
      };
      const ours = translator
        .translate(input[theirs.sentence].split(' '), { allows, nbest: 5 })
        .map((translation) => {
          const text = translation.words.join(' ');
          const line = formatMosesNbest(
            0,
            { ...translation, text },
            { segmentation: true, alignment: true },
          );
          // Two printed totals may round apart.
          return { ...parseNbest(line), score: translation.score };
        })
        .find(({ segmentation }) => segmentation === theirs.segmentation);
      assert.ok(ours, `no derivation of "${theirs.text}"`);
      assert.deepEqual([ours.text, ours.alignment], [theirs.text, theirs.alignment]);
      assert.deepEqual([...ours.features.keys()].sort(), [...theirs.features.keys()].sort());
      assertClose(ours.score, theirs.score, TOLERANCE, theirs.text);
      for (const [name, values] of ours.features) {
        const expected = theirs.features.get(name) ?? [];
        assert.equal(values.length, expected.length);
        values.forEach((value, at) => {
          assertClose(value, expected[at], TOLERANCE, `${name} of "${theirs.text}"`);
        });
      }
    }
  });

  await context.test('A* is never below any of its outputs, and proves 95% optimal', () => {
    const [ours, best] = [translate('--search', 'astar'), bestOfMoses()];
    assert.equal(ours.length, best.length);
    ours.forEach(({ score }, sentence) => {
      assert.ok(score >= best[sentence] - TOLERANCE, `sentence ${sentence} scores ${score}`);
    });
    assert.ok(ours.filter(({ optimal }) => optimal).length >= 0.95 * ours.length);
  });

  await context.test('at beam 1000, the other searches score as well as pop limit 400', () => {
    const mean = (all: { score: number }[]): number =>
      all.reduce((sum, { score }) => sum + score, 0) / all.length;
    for (const search of ['beam', 'coarse-to-fine']) {
      const ours = mean(translate('--search', search, '--beam', '1000'));
      assert.ok(ours >= mean(mosesOutput('moses2.cube400')), `${search} scores ${ours}`);
    }
  });
});
