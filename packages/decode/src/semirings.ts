/** An array of a semiring's values: a `Float64Array` for numbers, else an ordinary array. */
export interface Values<T> {
  readonly length: number;
  [index: number]: T;
}

/** A commutative semiring: `times` joins the parts of a derivation, `plus` its alternatives. */
export interface Semiring<T> {
  readonly zero: T;
  readonly one: T;
  plus(first: T, second: T): T;
  times(first: T, second: T): T;
  /** The value of an edge, given its weight and its number in the graph. */
  ofEdge(weight: number, edge: number): T;
  zeros(length: number): Values<T>;
}

function logAdd(first: number, second: number): number {
  const larger = Math.max(first, second);
  return larger === -Infinity ? larger : larger + Math.log1p(Math.exp(-Math.abs(first - second)));
}

class ViterbiSemiring implements Semiring<number> {
  readonly zero: number = -Infinity;
  readonly one: number = 0;

  plus(first: number, second: number): number {
    return first > second ? first : second;
  }

  times(first: number, second: number): number {
    return first + second;
  }

  ofEdge(weight: number): number {
    return weight;
  }

  zeros(length: number): Float64Array {
    return new Float64Array(length).fill(-Infinity);
  }
}

class LogSemiring extends ViterbiSemiring {
  constructor(private readonly scale: number) {
    super();
  }

  override plus(first: number, second: number): number {
    return logAdd(first, second);
  }

  override ofEdge(weight: number): number {
    return this.scale * weight;
  }
}

/** The score of the best derivation. */
export const VITERBI: Semiring<number> = new ViterbiSemiring();

/** The natural log of the sum of exp(scale × score) over derivations. */
export function logSemiring(scale: number = 1): Semiring<number> {
  return new LogSemiring(scale);
}

/** The number of derivations, exactly. */
export const COUNTING: Semiring<bigint> = {
  zero: 0n,
  one: 1n,
  plus: (first, second) => first + second,
  times: (first, second) => first * second,
  ofEdge: () => 1n,
  zeros: (length) => new Array<bigint>(length).fill(0n),
};

export interface Expectation {
  /** As in {@link logSemiring}. */
  readonly logMass: number;
  /** The mean over derivations, each counting by its mass, of the sum of their edges' values. */
  readonly mean: number;
}

/**
 * The expectation semiring. It holds the mean rather than the usual product of mass and value, so
 * that long inputs do not underflow and values may have either sign.
 */
export function expectationSemiring(
  valueOf: (edge: number) => number,
  scale: number = 1,
): Semiring<Expectation> {
  const zero = { logMass: -Infinity, mean: 0 };
  return {
    zero,
    one: { logMass: 0, mean: 0 },
    plus(first, second) {
      const logMass = logAdd(first.logMass, second.logMass);
      if (logMass === -Infinity) return zero;
      const share = Math.exp(second.logMass - logMass);
      return { logMass, mean: (1 - share) * first.mean + share * second.mean };
    },
    times: (first, second) => ({
      logMass: first.logMass + second.logMass,
      mean: first.mean + second.mean,
    }),
    ofEdge: (weight, edge) => ({ logMass: scale * weight, mean: valueOf(edge) }),
    zeros: (length) => new Array<Expectation>(length).fill(zero),
  };
}
