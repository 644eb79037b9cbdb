import { NoisyError, type Store } from '@noisy-channel/core';
import {
  readCorpus,
  selectPairs,
  type Corpus,
  type ParallelCorpus,
  type TextInput,
} from '@noisy-channel/corpus';
import {
  readParallelText,
  TextProfile,
  tokenizedText,
  type ParallelText,
} from '@noisy-channel/corpus/raw';
import type { DevPair, TranslationSystem } from '@noisy-channel/phrase';
import { MAX_DEV_PAIRS } from './options.js';
import { findUsablePairs, spread, toDevPairs } from './usable-pairs.js';

type Profiles = TranslationSystem['text'];

/** Reads all of a system's texts alike: as they are, or tokenised and truecased. */
export class InputReader {
  /** The hash of each text that was read, by its role. */
  readonly hashes: Record<string, string> = {};

  constructor(
    private readonly store: Store,
    public profiles: Profiles,
    private readonly onWarning?: (message: string) => void,
  ) {}

  /** Reads the usable training pairs, and if they are raw, learns from them how to read the rest. */
  async training(text: ParallelText, tokenized: boolean): Promise<ParallelCorpus> {
    const read = await readParallelText(text, this.store, { tokenized });
    if (!tokenized) {
      this.profiles = {
        source: TextProfile.learn(read.source),
        target: TextProfile.learn(read.target),
      };
    }
    return this.usable(this.prepare(read, 'source', 'target'));
  }

  /** Sets some pairs aside to tune on. */
  holdOut(corpus: ParallelCorpus, count: number): { rest: ParallelCorpus; heldOut: DevPair[] } {
    const all = corpus.source.lengths.map((_, pair) => pair);
    if (2 * count > all.length) {
      const problem = `cannot hold out ${count} of only ${all.length} usable pairs.`;
      throw new NoisyError('bad-option', `${problem} Hold out at most half.`);
    }
    const held = spread(all, count);
    const isHeld = new Set(held);
    return {
      rest: selectPairs(corpus, (pair) => !isHeld.has(pair), this.store),
      heldOut: toDevPairs(this.select(corpus, held)),
    };
  }

  async dev(text: ParallelText): Promise<DevPair[]> {
    const corpus = await this.pairs(text, 'devSource', 'devTarget');
    const usable = findUsablePairs(corpus, this.onWarning);
    if (usable.length > MAX_DEV_PAIRS) {
      this.onWarning?.(
        `tuning on ${MAX_DEV_PAIRS} of the ${usable.length} dev pairs, evenly spread.`,
      );
    }
    return toDevPairs(this.select(corpus, spread(usable, MAX_DEV_PAIRS)));
  }

  async dictionary(pairs: TextInput): Promise<DevPair[]> {
    return toDevPairs(await this.pairs({ pairs }, 'dictionarySource', 'dictionaryTarget'));
  }

  async targetText(text: TextInput): Promise<Corpus> {
    const read = await readCorpus(this.profiles ? tokenizedText(text) : text, this.store);
    return this.prepareSide(read, 'target', 'lmText');
  }

  /** The corpus without the pairs that cannot be used. */
  private usable(corpus: ParallelCorpus): ParallelCorpus {
    const usable = findUsablePairs(corpus, this.onWarning);
    if (usable.length === corpus.source.sentenceCount) return corpus;
    const kept = this.select(corpus, usable);
    corpus.source.release();
    corpus.target.release();
    return kept;
  }

  private async pairs(text: ParallelText, ...roles: [string, string]): Promise<ParallelCorpus> {
    const read = await readParallelText(text, this.store, { tokenized: !this.profiles });
    return this.prepare(read, ...roles);
  }

  private prepare(read: ParallelCorpus, sourceRole: string, targetRole: string): ParallelCorpus {
    return {
      source: this.prepareSide(read.source, 'source', sourceRole),
      target: this.prepareSide(read.target, 'target', targetRole),
    };
  }

  private prepareSide(corpus: Corpus, side: 'source' | 'target', role: string): Corpus {
    this.hashes[role] = corpus.hash();
    if (!this.profiles) return corpus;
    const truecased = this.profiles[side].truecaseCorpus(corpus, this.store);
    corpus.release();
    return truecased;
  }

  private select(corpus: ParallelCorpus, pairs: Int32Array): ParallelCorpus {
    const chosen = new Uint8Array(corpus.source.sentenceCount);
    for (const pair of pairs) chosen[pair] = 1;
    return selectPairs(corpus, (pair) => chosen[pair] === 1, this.store);
  }
}
