import { lineError, type Store } from '@noisy-channel/core';
import { Corpus, toSentences, Vocabulary, type ConlluWord } from '@noisy-channel/corpus';
import { classCorpus } from '@noisy-channel/lm';
import { ccgFrame } from './ccg-frames.js';
import { dependencyFrames } from './dependency-frames.js';
import type { Treebank } from './descriptions.js';
import { toSupertag, type Frame, type Supertag } from './supertag.js';

/** A treebank's own tags beat the universal ones, unless they spell out all of its morphology. */
const MOST_OWN_TAGS = 100;

/** What was read of a word, before it is known which column gives the parts of speech. */
interface Reading {
  upos: string;
  xpos: string;
  frame: Frame;
}

/** Turns CoNLL-U sentences into supertags. */
export class TreebankBuilder {
  private readonly readings: Reading[] = [];
  private readonly ids: Map<string, number> = new Map();
  private readonly categories: Map<string, Frame> = new Map();
  private readonly text: Corpus;

  /** @param ccg Where to find CCG categories; without it, frames come from the dependencies. */
  constructor(
    private readonly name: string,
    private readonly store: Store,
    private readonly ccg: string | undefined,
  ) {
    this.text = new Corpus(name, new Vocabulary(), store);
  }

  add(sentences: readonly (readonly ConlluWord[])[]): void {
    if (sentences.length > 0)
      this.text.append(toSentences(sentences.map((words) => this.read(words))));
  }

  /** Undefined if there was no syntax, or none that tells words apart. */
  finish(): Treebank | undefined {
    const { readings } = this;
    if (readings.length < 2) return undefined;
    const kinds = (column: 'upos' | 'xpos'): number =>
      new Set(readings.map((reading) => reading[column])).size;
    const usesOwnTags =
      kinds('upos') === 1 || (kinds('xpos') > kinds('upos') && kinds('xpos') <= MOST_OWN_TAGS);
    const supertags: Supertag[] = [];
    const names = new Vocabulary();
    const tags = new Map<string, number[]>();
    const classOf = Int32Array.from(readings, ({ upos, xpos, frame }) => {
      const supertag = toSupertag(usesOwnTags ? xpos : upos, frame);
      const id = names.add(supertag.name);
      supertags[id] = supertag;
      for (const tag of [upos, xpos]) {
        if (tag !== '_') tags.set(tag, [...(tags.get(tag) ?? []), id]);
      }
      return id;
    });
    const text = classCorpus(this.text, { classOf, classes: supertags.length }, this.store);
    this.text.release();
    return { supertags, text, tags };
  }

  private read(words: readonly ConlluWord[]): number[] {
    const { ccg, ids } = this;
    const frames =
      ccg === undefined ? dependencyFrames(words) : words.map((word) => this.categoryOf(word, ccg));
    return words.map(({ upos, xpos }, position) => {
      const reading = {
        upos,
        xpos: ccg?.toLowerCase() === 'xpos' ? '_' : xpos,
        frame: frames[position],
      };
      const key = `${upos}\t${reading.xpos}\t${reading.frame.name}`;
      let id = ids.get(key);
      if (id === undefined) {
        ids.set(key, (id = this.text.vocabulary.add(key)));
        this.readings.push(reading);
      }
      return id;
    });
  }

  private categoryOf({ xpos, misc, line }: ConlluWord, column: string): Frame {
    const prefix = `${column.toLowerCase()}=`;
    const field = misc.split('|').find((field) => field.toLowerCase().startsWith(prefix));
    const name = prefix === 'xpos=' ? xpos : field?.slice(prefix.length);
    if (name === undefined || name === '_') {
      const where = prefix === 'xpos=' ? 'XPOS' : `MISC under ${column}=`;
      throw lineError(
        this.name,
        line,
        `there is no CCG category in ${where}. Every word needs one.`,
      );
    }
    const frame = this.categories.get(name) ?? ccgFrame(name);
    if (!frame) {
      throw lineError(
        this.name,
        line,
        `"${name}" is not a CCG category. Write one as in (S\\NP)/NP.`,
      );
    }
    this.categories.set(name, frame);
    return frame;
  }
}
