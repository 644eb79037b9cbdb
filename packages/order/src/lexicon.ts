import { NO_WORD, Vocabulary } from '@noisy-channel/corpus';
import { makePart, partOf, type ModelPart } from '@noisy-channel/schema';
import { LexiconInfo } from '@noisy-channel/schema/order/v1/order';
import { signaturesOf } from './spelling.js';

/** A spelling gets a stand-in if this many words that were seen once share it. */
const LEAST_SUPPORT = 25;

/**
 * Numbers the tokens that the models know: the training words, then stand-ins for other words,
 * by spelling and by tag. What a model learns of a stand-in, it learns from the rarest words.
 */
export class Lexicon {
  private constructor(
    readonly words: Vocabulary,
    private readonly standIns: Vocabulary,
  ) {}

  static learn(words: Vocabulary, counts: Float64Array, tags: readonly string[]): Lexicon {
    const standIns = new Vocabulary([' ']);
    let rare = [...counts.keys()]
      .filter((word) => counts[word] === 1)
      .map((word) => signaturesOf(words.word(word)));
    for (let level = 0; level < (rare.at(0)?.length ?? 0); level++) {
      const support = new Map<string, number>();
      for (const { [level]: name } of rare) support.set(name, (support.get(name) ?? 0) + 1);
      for (const [name, count] of support) if (count >= LEAST_SUPPORT) standIns.add(name);
      rare = rare.filter((signatures) => standIns.idOf(signatures[level]) === NO_WORD);
    }
    for (const tag of tags) standIns.add(tagName(tag));
    return new Lexicon(words, standIns);
  }

  static fromPart(part: ModelPart): Lexicon {
    const [words, standIns] = ['words', 'standIns'].map((name) => partOf(part, name));
    return new Lexicon(Vocabulary.fromPart(words), Vocabulary.fromPart(standIns));
  }

  toPart(): ModelPart {
    const parts = { words: this.words.toPart(), standIns: this.standIns.toPart() };
    return makePart(LexiconInfo, {}, {}, parts);
  }

  get size(): number {
    return this.words.size + this.standIns.size;
  }

  /** The word's own token, or else the stand-in for its spelling. */
  tokenOf(word: string): number {
    const own = this.words.idOf(word);
    return own === NO_WORD ? this.spellingOf(word) : own;
  }

  /** As {@link tokenOf}, but an unseen word goes by its tag if training saw that. */
  taggedTokenOf(word: string, tag: string): number {
    const standIn = this.words.idOf(word) === NO_WORD ? this.tagOf(tag) : NO_WORD;
    return standIn === NO_WORD ? this.tokenOf(word) : standIn;
  }

  spellingOf(word: string): number {
    const known = signaturesOf(word).map((name) => this.standIns.idOf(name));
    return this.words.size + (known.find((id) => id !== NO_WORD) ?? 0);
  }

  tagOf(tag: string): number {
    const id = this.standIns.idOf(tagName(tag));
    return id === NO_WORD ? NO_WORD : this.words.size + id;
  }
}

function tagName(tag: string): string {
  return `tag ${tag.toUpperCase()}`;
}
