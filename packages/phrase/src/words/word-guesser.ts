import { NO_WORD, Vocabulary } from '@noisy-channel/corpus';
import { arrayOf, messageOf, partOf, type ModelPart } from '@noisy-channel/schema';
import { WordGuesserInfo, type EndingChange } from '@noisy-channel/schema/phrase/v1/system';

/** A change of ending must leave this many letters, and may take off or add that many. */
export const MIN_STEM = 4;
export const MAX_ENDING = 3;

const MIN_PART = 3;
const MAX_PARTS = 4;
const MAX_WORD = 60;
/** A shortest part that is more frequent than this is a function word, and in there by chance. */
const FUNCTION_WORD = Math.log(1e-3);
/** So that a word as it stands beats a changed one of like frequency. */
const CHANGE_COST = 2;

export function isSpelledOut(word: string): boolean {
  return /^[\p{L}\p{M}]+(-[\p{L}\p{M}]+)*$/u.test(word);
}

interface Guess {
  words: number[];
  score: number;
}

/**
 * Reads an unknown word as a known one with another ending, or as a compound of known ones (after
 * Koehn and Knight 2003). The fewest parts win, and among those the most frequent.
 */
export class WordGuesser {
  private readonly forms: Vocabulary;
  private readonly words: Int32Array;
  private readonly frequencies: Float32Array;
  private readonly changes: Map<string, EndingChange[]> = new Map();
  private readonly capitalsAreNames: boolean;

  constructor(part: ModelPart) {
    const { changes, capitalsAreNames } = messageOf(part, WordGuesserInfo);
    this.forms = Vocabulary.fromPart(partOf(part, 'forms'));
    this.words = arrayOf(part, 'words', Int32Array);
    this.frequencies = arrayOf(part, 'frequencies', Float32Array);
    this.capitalsAreNames = capitalsAreNames;
    for (const change of changes) {
      this.changes.set(change.from, [...(this.changes.get(change.from) ?? []), change]);
    }
  }

  /** The ids of the source words that make up `word`; none if it is best left as it is. */
  guess(word: string): number[] {
    if (word.length > MAX_WORD || !isSpelledOut(word)) return [];
    const lower = word.toLowerCase();
    if (this.capitalsAreNames && lower !== word) return [];
    const whole = this.find(lower);
    if (whole) return whole.words;
    const pieces = lower.split('-').map((piece) => this.find(piece) ?? this.split(piece));
    return pieces.includes(undefined) ? [] : pieces.flatMap((piece) => piece?.words ?? []);
  }

  private split(text: string): Guess | undefined {
    const best: (Guess | undefined)[] = [{ words: [], score: 0 }];
    for (let start = 0; start < text.length; start++) {
      const before = best[start];
      if (!before || before.words.length === MAX_PARTS) continue;
      for (let end = start + MIN_PART; end <= text.length; end++) {
        const part = this.find(text.slice(start, end));
        if (!part || (end - start === MIN_PART && part.score > FUNCTION_WORD)) continue;
        const joined = {
          words: [...before.words, ...part.words],
          score: before.score + part.score,
        };
        if (isBetter(joined, best[end])) best[end] = joined;
      }
    }
    return best[text.length];
  }

  /** One known word: `text` itself, or else `text` with another ending. */
  private find(text: string): Guess | undefined {
    let best = this.known(text, 0);
    if (best) return best;
    for (let cut = 0; cut <= MAX_ENDING && text.length - cut >= MIN_STEM; cut++) {
      const stem = text.slice(0, text.length - cut);
      for (const { to, score } of this.changes.get(text.slice(stem.length)) ?? []) {
        const changed = this.known(stem + to, score - CHANGE_COST);
        if (changed && isBetter(changed, best)) best = changed;
      }
    }
    return best;
  }

  private known(text: string, score: number): Guess | undefined {
    const form = this.forms.idOf(text);
    if (form === NO_WORD) return undefined;
    return { words: [this.words[form]], score: score + this.frequencies[form] };
  }
}

function isBetter(guess: Guess, rival: Guess | undefined): boolean {
  return !rival || (rival.words.length - guess.words.length || guess.score - rival.score) > 0;
}
