/** Something that each language has: the source's first. */
export type Both<T> = readonly [T, T];

/** An index into {@link Both}. A direction goes by the side that it generates. */
export type Side = 0 | 1;

export const SOURCE = 0;
export const TARGET = 1;
export const SIDES: Both<Side> = [SOURCE, TARGET];
export const SIDE_NAMES = ['source', 'target'] as const;

export function both<T>(make: (side: Side) => T): Both<T> {
  return [make(SOURCE), make(TARGET)];
}

export function other(side: Side): Side {
  return side === SOURCE ? TARGET : SOURCE;
}
