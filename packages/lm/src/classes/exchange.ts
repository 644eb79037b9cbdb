import { runStarts, transpose, type Bigrams } from './bigram-counts.js';

const TABLE_SIZE = 2 ** 16;
const N_LOG_N = new Float64Array(TABLE_SIZE).map((_, count) => count && count * Math.log(count));

function nLogN(count: number): number {
  return count < TABLE_SIZE ? N_LOG_N[count] : count * Math.log(count);
}

/** A move must gain more than rounding could, or a word might swing between equal classes. */
const LEAST_GAIN = 1e-6;

/** The neighbours of words on one side, and how often each pair of classes stands that way. */
class Side {
  /** A row for each neighbouring class, so that trying every class for a word reads along rows. */
  readonly pairCounts: Int32Array;
  /** The word at hand's neighbours by class, leaving out the word itself. */
  readonly neighbours: Int32Array;
  readonly classesSeen: Int32Array;
  seen: number = 0;
  selfCount: number = 0;
  private readonly starts: Int32Array;

  constructor(
    private readonly bigrams: Bigrams,
    private readonly classOf: Int32Array,
    private readonly width: number,
  ) {
    const { left, right, counts } = bigrams;
    this.starts = runStarts(left, classOf.length - 1);
    this.pairCounts = new Int32Array(width * width);
    this.neighbours = new Int32Array(width);
    this.classesSeen = new Int32Array(width);
    for (let at = 0; at < counts.length; at++) {
      this.pairCounts[classOf[right[at]] * width + classOf[left[at]]] += counts[at];
    }
  }

  gather(word: number): void {
    const { neighbours, classesSeen, classOf, starts } = this;
    const { right, counts } = this.bigrams;
    for (let index = 0; index < this.seen; index++) neighbours[classesSeen[index]] = 0;
    let seen = 0;
    this.selfCount = 0;
    for (let at = starts[word]; at < starts[word + 1]; at++) {
      if (right[at] === word) {
        this.selfCount = counts[at];
        continue;
      }
      const neighbour = classOf[right[at]];
      if (neighbours[neighbour] === 0) classesSeen[seen++] = neighbour;
      neighbours[neighbour] += counts[at];
    }
    this.seen = seen;
  }

  /** Adds the gathered word to a class (`sign` 1) or takes it out (-1), in both sides' counts. */
  shift(wordClass: number, sign: number, opposite: Side): void {
    const { neighbours, classesSeen, pairCounts, width } = this;
    for (let index = 0; index < this.seen; index++) {
      const neighbour = classesSeen[index];
      pairCounts[neighbour * width + wordClass] += sign * neighbours[neighbour];
      opposite.pairCounts[wordClass * width + neighbour] += sign * neighbours[neighbour];
    }
    pairCounts[wordClass * width + wordClass] += sign * this.selfCount;
  }

  addGains(gains: Float64Array): void {
    const { neighbours, classesSeen, pairCounts, width } = this;
    for (let index = 0; index < this.seen; index++) {
      const added = neighbours[classesSeen[index]];
      const row = classesSeen[index] * width;
      for (let candidate = 0; candidate < gains.length; candidate++) {
        const count = pairCounts[row + candidate];
        gains[candidate] += nLogN(count + added) - nLogN(count);
      }
    }
  }
}

/**
 * The exchange algorithm (Kneser and Ney 1993): each word in turn moves to the class in which the
 * text is likeliest under p(class | previous class) p(word | class).
 */
export class Exchange {
  private readonly after: Side;
  private readonly before: Side;
  private readonly wordCounts: Int32Array;
  private readonly classCounts: Int32Array;
  private readonly gains: Float64Array;

  /** @param classOf Changed in place. Its last entry is the boundary, alone in class `classes`. */
  constructor(
    bigrams: Bigrams,
    private readonly classOf: Int32Array,
    private readonly classes: number,
  ) {
    this.after = new Side(bigrams, classOf, classes + 1);
    this.before = new Side(transpose(bigrams, classOf.length - 1), classOf, classes + 1);
    this.gains = new Float64Array(classes);
    this.wordCounts = new Int32Array(classOf.length);
    this.classCounts = new Int32Array(classes + 1);
    const { left, counts } = bigrams;
    for (let at = 0; at < counts.length; at++) {
      this.wordCounts[left[at]] += counts[at];
      this.classCounts[classOf[left[at]]] += counts[at];
    }
  }

  /** The natural log of the text's probability, ends of sentences included. */
  logLikelihood(): number {
    const sum = (counts: Int32Array): number =>
      counts.reduce((total, count) => total + nLogN(count), 0);
    return sum(this.after.pairCounts) - 2 * sum(this.classCounts) + sum(this.wordCounts);
  }

  /** Moves the word to its best class, and gives the gain in log-likelihood. */
  improve(word: number): number {
    const { gains, classOf } = this;
    const current = classOf[word];
    this.after.gather(word);
    this.before.gather(word);
    this.shift(word, current, -1);
    this.computeGains(this.wordCounts[word]);
    let best = current;
    for (let candidate = 0; candidate < gains.length; candidate++) {
      if (gains[candidate] > gains[best] + LEAST_GAIN) best = candidate;
    }
    this.shift(word, best, 1);
    classOf[word] = best;
    return gains[best] - gains[current];
  }

  private shift(word: number, wordClass: number, sign: number): void {
    this.after.shift(wordClass, sign, this.before);
    this.before.shift(wordClass, sign, this.after);
    this.classCounts[wordClass] += sign * this.wordCounts[word];
  }

  private computeGains(wordCount: number): void {
    const { gains, after, before, classCounts, classes } = this;
    const { selfCount } = after;
    for (let candidate = 0; candidate < classes; candidate++) {
      const size = classCounts[candidate];
      gains[candidate] = 2 * (nLogN(size) - nLogN(size + wordCount));
      const [following, preceding] = [after.neighbours[candidate], before.neighbours[candidate]];
      if (selfCount === 0 && (following === 0 || preceding === 0)) continue;
      // Both sides add to the class's pair with itself, and each reckons as if it alone did.
      const own = after.pairCounts[candidate * (classes + 2)];
      gains[candidate] +=
        nLogN(own + following + preceding + selfCount) -
        nLogN(own + following) -
        nLogN(own + preceding) +
        nLogN(own);
    }
    after.addGains(gains);
    before.addGains(gains);
  }
}
