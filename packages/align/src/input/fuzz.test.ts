import { Runner } from '@noisy-channel/core';
import { fuzz } from '@noisy-channel/core/testing/fuzz';
import { readDictionary } from './dictionary.js';
import { readPairs } from './pairs.js';

const file = (bytes: Uint8Array) => ({ name: 'file', open: () => [bytes] });

test('damaged pairs are refused, or keep their lines', () =>
  fuzz('la maison ||| the house\n\nla fleur ||| the flower\n', async (bytes) => {
    const { source, target } = await readPairs([file(bytes)], new Runner().store);
    const lines = String(bytes).replace(/\n$/, '').split('\n').length;
    expect([source.sentenceCount, target.sentenceCount]).toEqual([lines, lines]);
  }));

test('a damaged dictionary is refused, or has two terms in each entry', () =>
  fuzz('maison\thouse\npomme de terre\tpotato\n', async (bytes) => {
    for (const entry of await readDictionary(file(bytes)))
      expect(entry.map(({ length }) => length > 0)).toEqual([true, true]);
  }));
