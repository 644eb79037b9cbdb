import { NoisyError } from '@noisy-channel/core';
import { NO_WORD } from '@noisy-channel/corpus';
import type { Lexicon } from './lexicon.js';

export interface TaggedWord {
  word: string;
  /** A part of speech of the training treebank. It counts only if the word was not seen there. */
  tag?: string;
}

/** A word, or a phrase whose words stay together in the order given. */
export type BagItem = string | TaggedWord | readonly (string | TaggedWord)[];

export const MAX_BAG_WORDS = 1000;

/** What follows a place that ends its phrase. */
export const FREE = -1;

/** One of a bag's distinct words, as the models look it up. */
export interface Entry {
  /** As it was given. */
  word: string;
  /** In the model's letter case. */
  text: string;
  token: number;
  /** The token for models of syntax. */
  taggedToken: number;
  count: number;
}

/**
 * A bag in a form that does not depend on the order of its items. Each distinct item is a run of
 * places, one for each of its words. Scores go by entries; a search moves from place to place.
 */
export class Bag {
  readonly entries: Entry[] = [];
  readonly size: number = 0;
  /** For each place: its entry, the next place of its phrase or {@link FREE}, and its copies. */
  readonly entryAt: number[] = [];
  readonly followerOf: number[] = [];
  readonly copiesOf: number[] = [];
  /** The first place of every item, in rising order, so that copies are neighbours. */
  readonly starts: number[] = [];
  private readonly entryIds: Map<string, number> = new Map();

  constructor(
    items: readonly BagItem[],
    private readonly lexicon: Lexicon | undefined,
    private readonly lowercase: boolean,
  ) {
    const phrases = items.map(toPhrase).filter(({ length }) => length > 0);
    this.size = phrases.reduce((size, { length }) => size + length, 0);
    if (this.size > MAX_BAG_WORDS) {
      const problem = `a bag may have ${MAX_BAG_WORDS} words, but this has ${this.size}. Give one sentence at a time.`;
      throw new NoisyError('limit', problem);
    }
    const keyed = phrases.map((words) => ({ words, key: words.map(keyOf).join('\n') }));
    keyed.sort((a, b) => (a.key < b.key ? -1 : Number(a.key > b.key)));
    keyed.forEach(({ words, key }, index) => {
      if (index === 0 || key !== keyed[index - 1].key) this.addPlaces(words);
      const start = this.entryAt.length - words.length;
      this.starts.push(start);
      for (let place = start; place < this.entryAt.length; place++) {
        this.copiesOf[place]++;
        this.entries[this.entryAt[place]].count++;
      }
    });
  }

  entryOf(word: TaggedWord): number {
    const key = keyOf(word);
    let id = this.entryIds.get(key);
    if (id === undefined) this.entryIds.set(key, (id = this.entries.push(this.lookUp(word)) - 1));
    return id;
  }

  /** The first entry with the same word. Entries may differ in their tags alone. */
  sameWordAs(entry: number): number {
    const { word } = this.entries[entry];
    return this.entries.findIndex((other) => other.word === word);
  }

  private addPlaces(words: readonly TaggedWord[]): void {
    words.forEach((word, index) => {
      const next = this.entryAt.push(this.entryOf(word));
      this.followerOf.push(index + 1 < words.length ? next : FREE);
      this.copiesOf.push(0);
    });
  }

  private lookUp({ word, tag }: TaggedWord): Entry {
    const text = this.lowercase ? word.toLowerCase() : word;
    const token = this.lexicon?.tokenOf(text) ?? NO_WORD;
    const tagged = tag === undefined ? undefined : this.lexicon?.taggedTokenOf(text, tag);
    return { word, text, token, taggedToken: tagged ?? token, count: 0 };
  }
}

export function toPhrase(item: BagItem): TaggedWord[] {
  if (typeof item === 'string') return [{ word: item }];
  return 'word' in item ? [item] : item.flatMap(toPhrase);
}

/** The length keeps any word from passing for a tagged word or a phrase. */
function keyOf({ word, tag = '' }: TaggedWord): string {
  return `${word} ${word.length} ${tag}`;
}
