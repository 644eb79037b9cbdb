import { Random } from '@noisy-channel/core';
import { Vocabulary } from '@noisy-channel/corpus';
import { randomArpa } from '@noisy-channel/decode/testing/random-arpa';
import { TranslationSystem } from '../../system/translation-system.js';
import { PhraseTableBuilder } from '../../table/table-builder.js';
import type { Constraints } from '../translation.js';

const SOURCE = ['p', 'q', 'r'];
const TARGET = ['a', 'b', 'c', 'd'];

type Features = Record<string, number[]>;

interface Phrase {
  start: number;
  end: number;
  target: readonly string[];
  features: Readonly<Record<string, readonly number[]>>;
  reordering?: number[];
}

export interface Scored {
  words: string[];
  score: number;
  features: Features;
}

export interface Problem {
  system: TranslationSystem;
  tokens: string[];
  /** Every distinct translation, best first, by Moses' rules and with no code of the search's. */
  bruteForce(constraints?: Constraints): Scored[];
}

/** A small system with one or two tables, up to two language models and weights of both signs. */
export async function randomProblem(seed: number, longest: number = 5): Promise<Problem> {
  const random = new Random(seed);
  const some = <T>(count: number, make: () => T): T[] => Array.from({ length: count }, make);
  const pick = <T>(items: readonly T[]): T => items[random.below(items.length)];
  const logs = (count: number) => some(count, () => Math.fround(-3 * random.next()));
  const [sourceVocabulary, targetVocabulary] = [new Vocabulary(SOURCE), new Vocabulary(TARGET)];

  const tables = some(1 + random.below(2), () => {
    const shape = { scoreColumns: 1 + random.below(3), reorderingColumns: pick([0, 6, 6]) };
    const entries = some(2 + random.below(6), () => ({
      source: some(pick([1, 1, 1, 2, 2, 3]), () => random.below(SOURCE.length)),
      target: some(pick([0, 1, 1, 1, 2, 2, 3]), () => random.below(TARGET.length)),
      scores: logs(shape.scoreColumns),
      reordering: shape.reorderingColumns ? logs(6) : undefined,
    }));
    const builder = new PhraseTableBuilder(shape);
    for (const entry of entries) builder.add(entry);
    return { table: builder.build(), entries, limit: pick([0, 1, 2]) };
  });
  const languageModels = [];
  for (let count = pick([0, 1, 1, 1, 2]); count > 0; count--) {
    languageModels.push(await randomArpa(random, TARGET.slice(0, 3)));
  }
  const distortionLimit = pick([-1, 0, 1, 2, 3, 4]);
  const parts = { sourceVocabulary, targetVocabulary, tables, languageModels, distortionLimit };
  const plain = TranslationSystem.create(parts);
  const system = plain.withWeights(plain.weights.map(() => random.next() - 0.25));
  const tokens = some(random.below(longest + 1), () => pick([...SOURCE, ...SOURCE, 'c', 'new']));

  const total = (features: Phrase['features']) =>
    system.features
      .flatMap(({ name, offset }) =>
        (features[name] ?? []).map((x, at) => x * system.weights[offset + at]),
      )
      .reduce((sum, value) => sum + value, 0);

  const estimate = ({ target, features }: Phrase) => {
    const known = target.map((word) => (word === 'd' ? '<unk>' : word));
    const all: Features = { WordPenalty0: [-target.length] };
    languageModels.forEach(({ score }, index) => {
      const scores = known.map((word, at) => score(known.slice(0, at), word));
      all[`LM${index}`] = [Math.LN10 * scores.reduce((sum, value) => sum + value, 0)];
    });
    return total({ ...features, ...all });
  };

  const phrasesFor = (start: number, end: number, constraints: Constraints): Phrase[] => {
    const { extraOptions = [], allows = () => true } = constraints;
    const extras = extraOptions
      .filter((extra) => extra.start === start && extra.end === end)
      .map((extra) => ({ ...extra, features: extra.features ?? {} }));
    if (extraOptions.some((extra) => extra.exclusive && extra.start < end && start < extra.end)) {
      return extras.filter(({ exclusive }) => exclusive);
    }
    const listed = tables.flatMap(({ entries, limit }, index) =>
      entries
        .filter(
          ({ source }) => `${source.map((id) => SOURCE[id])}` === `${tokens.slice(start, end)}`,
        )
        .filter(({ target }) => allows(start, end, Int32Array.from(target)))
        .map(({ target, scores, reordering }) => ({
          start,
          end,
          target: target.map((id) => TARGET[id]),
          features: { [`TranslationModel${index}`]: scores },
          reordering,
        }))
        .sort((first, second) => estimate(second) - estimate(first))
        .slice(0, limit || undefined),
    );
    if (extras.length + listed.length > 0 || end > start + 1) return [...extras, ...listed];
    return [{ start, end, target: [tokens[start]], features: { UnknownWordPenalty0: [-100] } }];
  };

  const describe = (path: Phrase[]): Scored => {
    const features: Features = {};
    for (const { name, size } of system.features) features[name] = some(size, () => 0);
    const words = path.flatMap(({ target }) => target);
    path.forEach((phrase, index) => {
      for (const [name, values] of Object.entries(phrase.features)) {
        values.forEach((value, at) => (features[name][at] += value));
      }
      const previous: Phrase | undefined = path[index - 1];
      features.Distortion0[0] -= Math.abs(phrase.start - (previous?.end ?? 0));
      const kind =
        phrase.start === (previous?.end ?? 0) ? 0 : phrase.end === previous?.start ? 1 : 2;
      if (phrase.reordering) features.LexicalReordering0[kind] += phrase.reordering[kind];
      if (previous?.reordering)
        features.LexicalReordering0[3 + kind] += previous.reordering[3 + kind];
    });
    features.WordPenalty0[0] -= words.length;
    features.PhrasePenalty0[0] += path.length;
    languageModels.forEach(({ sentenceScore }, index) => {
      features[`LM${index}`] = [Math.LN10 * sentenceScore(words)];
    });
    return { words, features, score: total(features) };
  };

  const bruteForce = (constraints: Constraints = {}): Scored[] => {
    const phrases = tokens.flatMap((_, start) =>
      tokens.slice(start).flatMap((_, more) => phrasesFor(start, start + more + 1, constraints)),
    );
    const limit = distortionLimit < 0 ? Infinity : distortionLimit;
    const complete = (path: Phrase[]): Phrase[][] => {
      const gap = tokens.findIndex(
        (_, at) => !path.some(({ start, end }) => start <= at && at < end),
      );
      if (gap < 0) return [path];
      return phrases
        .filter(({ start, end }) => path.every((used) => end <= used.start || used.end <= start))
        .filter(({ start }) => Math.abs(start - (path.at(-1)?.end ?? 0)) <= limit)
        .filter(({ start, end }) => start === gap || end - gap <= limit)
        .flatMap((phrase) => complete([...path, phrase]));
    };
    const seen = new Set<string>();
    return complete([])
      .map(describe)
      .sort((first, second) => second.score - first.score)
      .filter(({ words }) => !seen.has(`${words}`) && seen.add(`${words}`));
  };
  return { system, tokens, bruteForce };
}
