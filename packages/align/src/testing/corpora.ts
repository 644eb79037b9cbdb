import { Random, Store } from '@noisy-channel/core';
import { fromLines } from '@noisy-channel/corpus';
import { readPairs } from '../input/pairs.js';
import { formatLinks } from '../links/links.js';
import type { Alignment } from '../train.js';

export function corpusOf(source: readonly string[], target: readonly string[]) {
  return readPairs([fromLines(source, 'source'), fromLines(target, 'target')], new Store());
}

export function linesOf({ shards }: Pick<Alignment, 'shards'>) {
  const text = Buffer.concat(shards.map((shard) => formatLinks(shard.load().links))).toString();
  return text.split('\n').slice(0, -1);
}

/** Two made-up languages that share no spelling. The target swaps some neighbours and adds a particle. */
export function cipher(pairs: number, seed = 1, words = 60, longest = 9) {
  const random = new Random(seed);
  const spell = (word: number, letters: string) =>
    String(Math.imul(word + 11, 7919) % 10_000).replace(/\d/g, (digit) => letters[Number(digit)]);
  const [source, target, gold]: string[][] = [[], [], []];
  for (let pair = 0; pair < pairs; pair++) {
    const length = 3 + random.below(longest - 2);
    const sentence = Array.from({ length }, () => Math.floor(words * random.next() ** 1.5));
    const order = sentence.map((_, position) => position);
    for (let at = 0; at + 1 < length; at += 2) {
      if (sentence[at] % 4 === 0) [order[at], order[at + 1]] = [at + 1, at];
    }
    if (random.next() < 0.3) order.splice(random.below(length), 0, -1);
    source.push(sentence.map((word) => spell(word, 'abcdefghij')).join(' '));
    target.push(order.map((at) => (at < 0 ? 'zu' : spell(sentence[at], 'tsrqponmlk'))).join(' '));
    gold.push(sentence.map((_, at) => `${at}-${order.indexOf(at)}`).join(' '));
  }
  return { source, target, gold };
}

/** The F-measure of some lines of links. */
export function agreement(found: readonly string[], gold: readonly string[]) {
  const [some, all] = [found, gold].map((lines) =>
    lines.flatMap((line, pair) => (line.match(/\S+/g) ?? []).map((link) => `${pair} ${link}`)),
  );
  const right = new Set(all);
  return (2 * some.filter((link) => right.has(link)).length) / (some.length + all.length);
}
