import {
  applyAligner,
  linksOfPair,
  readPairs,
  trainAligner,
  type Link,
} from '@noisy-channel/align';
import { releaseAll, type Runner } from '@noisy-channel/core';
import { fromLines, type ParallelCorpus } from '@noisy-channel/corpus';
import { HypergraphBuilder, kBest, NGramContext, refine } from '@noisy-channel/decode';
import { trainLanguageModel, type LanguageModel } from '@noisy-channel/lm';
import { lettersOf } from './letters.js';
import type { Pronunciation } from './lexicon.js';

// A graphone is a letter with the phones that it stands for, written as in `x:K:S`. The aligner cuts
// a lexicon into graphones, and an n-gram model of them pronounces new words (Bisani and Ney 2008).

const ORDER = 6;
const BEAM = 9;
/** There are few letters and phones, so more would teach the aligner nothing. */
const WORDS_TO_TRAIN_ALIGNER = 10_000;
/** A graphone that is rarer than this among its letter's is more likely a wrong link than a rule. */
const LEAST_SHARE = 5e-4;
/** Anything longer is no word. */
const MOST_LETTERS = 60;

interface Graphone {
  /** In the n-gram model. */
  id: number;
  /** How likely it is for its letter, as a natural log. */
  weight: number;
}

/** Gives each phone to its linked letter, or to an earlier phone's where that keeps them in order. */
function toGraphones(letters: string[], phones: string[], links: Link[]): string {
  const graphones = [...letters];
  const linked = phones.map((_, phone) => links.find(({ target }) => target === phone)?.source);
  let letter = 0;
  phones.forEach((name, phone) => {
    const own = linked[phone] ?? letter;
    if (own > letter && own <= (linked.at(phone + 1) ?? own)) letter = own;
    graphones[letter] += `:${name}`;
  });
  return graphones.join(' ');
}

async function cutIntoGraphones(
  letters: string[][],
  phones: string[][],
  runner: Runner,
): Promise<string[]> {
  const corpusOf = (stride: number): Promise<ParallelCorpus> => {
    const [source, target] = [letters, phones].map((side) =>
      fromLines(side.filter((_, at) => at % stride === 0).map((tokens) => tokens.join(' '))),
    );
    return readPairs([source, target], runner.store);
  };
  const sample = await corpusOf(Math.ceil(letters.length / WORDS_TO_TRAIN_ALIGNER));
  const trained = await trainAligner(sample, { model: 'hmm', direction: 'forward', runner });
  const corpus = await corpusOf(1);
  const { shards } = await applyAligner(trained.aligner, corpus, { runner });
  const lines: string[] = [];
  for (const shard of shards) {
    const { links } = shard.load();
    for (let pair = 0; pair + 1 < links.offsets.length; pair++)
      lines.push(
        toGraphones(letters[lines.length], phones[lines.length], linksOfPair(links, pair)),
      );
  }
  releaseAll([...trained.shards, ...shards]);
  for (const side of [sample.source, sample.target, corpus.source, corpus.target]) side.release();
  return lines;
}

/** Pronounces words by the rules that a lexicon shows. */
export class LetterToSound {
  private readonly graphonesOf: Map<string, Graphone[]> = new Map();
  private readonly context: NGramContext;

  private constructor(
    private readonly model: LanguageModel,
    lines: readonly string[],
    private readonly phoneNames: readonly string[],
  ) {
    this.context = new NGramContext(model);
    const counts = new Map<string, number>();
    for (const line of lines)
      for (const graphone of line.split(' ')) counts.set(graphone, (counts.get(graphone) ?? 0) + 1);
    const totals = new Map<string, number>();
    const letterOf = (graphone: string): string => graphone.split(':')[0];
    for (const [graphone, count] of counts)
      totals.set(letterOf(graphone), (totals.get(letterOf(graphone)) ?? 0) + count);
    for (const [graphone, count] of counts) {
      const letter = letterOf(graphone);
      const share = count / (totals.get(letter) ?? count);
      if (share < LEAST_SHARE) continue;
      const found = { id: model.vocabulary.idOf(graphone), weight: Math.log(share) };
      this.graphonesOf.set(letter, [...(this.graphonesOf.get(letter) ?? []), found]);
    }
  }

  static async learn(
    pronunciations: Iterable<Pronunciation>,
    runner: Runner,
  ): Promise<LetterToSound> {
    // Phones go by number, since their names may hold any character.
    const numbers = new Map<string, number>();
    const numberOf = (phone: string): string =>
      String(numbers.get(phone) ?? numbers.set(phone, numbers.size).size - 1);
    const examples = Array.from(pronunciations, ({ word, phones }) => [
      lettersOf(word),
      phones.map(numberOf),
    ]).filter((sides) => sides.every(({ length }) => length > 0 && length <= MOST_LETTERS));
    const [letters, phones] = [0, 1].map((side) => examples.map((sides) => sides[side]));
    const lines = await cutIntoGraphones(letters, phones, runner);
    const model = await trainLanguageModel(fromLines(lines), { order: ORDER, runner });
    return new LetterToSound(model, lines, [...numbers.keys()]);
  }

  /** No phones if the word has a letter that the lexicon never used. */
  pronounce(word: string): string[] {
    const letters = lettersOf(word);
    if (letters.length > MOST_LETTERS) return [];
    const builder = new HypergraphBuilder();
    let tail = builder.addStart();
    for (const letter of letters) {
      const graphones = this.graphonesOf.get(letter);
      if (!graphones) return [];
      const head = builder.addNode();
      // All paths tie in this pass, so that only the n-gram model prunes.
      for (const { id } of graphones) builder.addArc(tail, head, 0, id);
      tail = head;
    }
    const [{ labels }] = kBest(refine(builder.build(tail), this.context, { beam: BEAM }), 1);
    const numbers = labels.flatMap((label) =>
      this.model.vocabulary.word(label).split(':').slice(1),
    );
    return numbers.map((phone) => this.phoneNames[Number(phone)]);
  }
}
