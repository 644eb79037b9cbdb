/** Below this, insertion beats counting. */
const FEW = 32;
const MOST_DIGIT_BITS = 11;

/** Sorts ranges of items by a word each, keeping the order of those with equal words. */
export class WordSorter {
  readonly words: Int32Array;
  readonly items: Int32Array;
  private readonly spareWords: Int32Array;
  private readonly spareItems: Int32Array;
  private readonly places: Int32Array = new Int32Array(2 ** MOST_DIGIT_BITS);
  private readonly wordBits: number;

  constructor(length: number, wordCount: number) {
    this.words = new Int32Array(length);
    this.items = new Int32Array(length);
    this.spareWords = new Int32Array(length);
    this.spareItems = new Int32Array(length);
    this.wordBits = 32 - Math.clz32(wordCount - 1);
  }

  sort(from: number, to: number): void {
    if (to - from < FEW) this.insert(from, to);
    else this.sortByDigits(from, to);
  }

  private insert(from: number, to: number): void {
    const { words, items } = this;
    for (let next = from + 1; next < to; next++) {
      const word = words[next];
      const item = items[next];
      let hole = next;
      for (; hole > from && words[hole - 1] > word; hole--) {
        words[hole] = words[hole - 1];
        items[hole] = items[hole - 1];
      }
      words[hole] = word;
      items[hole] = item;
    }
  }

  private sortByDigits(from: number, to: number): void {
    const { words, items, spareWords, spareItems, wordBits } = this;
    const length = to - from;
    const passes = Math.ceil(wordBits / Math.min(MOST_DIGIT_BITS, 33 - Math.clz32(length)));
    const bits = Math.ceil(wordBits / passes);
    for (let pass = 0; pass < passes; pass++) {
      if (pass % 2 === 0) {
        this.scatter(words, items, from, spareWords, spareItems, 0, length, pass * bits, bits);
      } else {
        this.scatter(spareWords, spareItems, 0, words, items, from, length, pass * bits, bits);
      }
    }
    if (passes % 2 === 0) return;
    for (let index = 0; index < length; index++) {
      words[from + index] = spareWords[index];
      items[from + index] = spareItems[index];
    }
  }

  private scatter(
    words: Int32Array,
    items: Int32Array,
    from: number,
    intoWords: Int32Array,
    intoItems: Int32Array,
    into: number,
    length: number,
    shift: number,
    bits: number,
  ): void {
    const { places } = this;
    const mask = (1 << bits) - 1;
    const to = from + length;
    for (let digit = 0; digit <= mask; digit++) places[digit] = 0;
    for (let at = from; at < to; at++) places[(words[at] >> shift) & mask]++;
    for (let digit = 0, place = into; digit <= mask; digit++) {
      const count = places[digit];
      places[digit] = place;
      place += count;
    }
    for (let at = from; at < to; at++) {
      const word = words[at];
      const place = places[(word >> shift) & mask]++;
      intoWords[place] = word;
      intoItems[place] = items[at];
    }
  }
}
