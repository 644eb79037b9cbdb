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

  /** Reads the training pairs, and if they are raw, learns from them how to read the rest. */
  async training(text: ParallelText, tokenized: boolean): Promise<ParallelCorpus> {
    const read = await readParallelText(text, this.store, { tokenized });
    if (!tokenized) {
      this.profiles = {
        source: TextProfile.learn(read.source),
        target: TextProfile.learn(read.target),
      };
    }
    return this.prepare(read, 'source', 'target');
  }

  /** Sets some pairs aside to tune on, and drops those that cannot be used. */
  split(corpus: ParallelCorpus, holdOut: number): { training: ParallelCorpus; heldOut: DevPair[] } {
    const usable = findUsablePairs(corpus, this.onWarning);
    if (2 * holdOut > usable.length) {
      const problem = `cannot hold out ${holdOut} of only ${usable.length} usable pairs.`;
      throw new NoisyError('bad-option', `${problem} Hold out at most half.`);
    }
    if (holdOut === 0 && usable.length === corpus.source.sentenceCount) {
      return { training: corpus, heldOut: [] };
    }
    const held = spread(usable, holdOut);
    const heldSet = new Set(held);
    const training = this.select(
      corpus,
      usable.filter((pair) => !heldSet.has(pair)),
    );
    const heldOut = toDevPairs(this.select(corpus, held));
    corpus.source.release();
    corpus.target.release();
    return { training, heldOut };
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
