import type { Element } from './markup.js';

interface Span {
  start: number;
  end: number;
}

/**
 * Carries tags over to a translation along its word links. A pair encloses the translation of what
 * it enclosed, a lone tag stays before the word that it stood before, and nesting is kept.
 */
export function projectMarkup(
  markup: readonly Element[],
  links: readonly (readonly [source: number, target: number])[],
  sourceLength: number,
  targetLength: number,
): Element[] {
  const targetsOf = Array.from({ length: sourceLength }, (): number[] => []);
  for (const [source, target] of links) targetsOf[source].push(target);
  const whole = (end: number): Span => ({ start: 0, end });
  return placeSiblings(markup, targetsOf, whole(sourceLength), whole(targetLength));
}

function placeSiblings(
  siblings: readonly Element[],
  targetsOf: readonly number[][],
  source: Span,
  target: Span,
): Element[] {
  // The stretches that no earlier sibling encloses or splits. Some are empty.
  const free = [target];
  const placed = siblings.map((element) => {
    const { stretch, ...span } = choosePlace(element, targetsOf, source, free);
    free.splice(
      free.indexOf(stretch),
      1,
      { start: stretch.start, end: span.start },
      { start: span.end, end: stretch.end },
    );
    return {
      ...element,
      ...span,
      children: placeSiblings(element.children, targetsOf, element, span),
    };
  });
  return placed.sort((left, right) => left.start - right.start || left.end - right.end);
}

function choosePlace(
  { start, end }: Span,
  targetsOf: readonly number[][],
  parent: Span,
  free: readonly Span[],
): Span & { stretch: Span } {
  const linked = targetsOf.slice(start, end).flat();
  const within = (stretch: Span): number[] =>
    linked.filter((at) => at >= stretch.start && at < stretch.end);
  if (start < end && start === parent.start && end === parent.end) {
    const stretch = largest(free, (stretch) => stretch.end - stretch.start);
    return { ...stretch, stretch };
  }
  const stretch = largest(free, (stretch) => within(stretch).length);
  const words = within(stretch).sort((left, right) => left - right);
  if (words.length > 0) return { start: words[0], end: words[words.length - 1] + 1, stretch };

  // With nothing to enclose, it goes to the free place nearest to the next word that has a link.
  const following = targetsOf.slice(start, parent.end).find(({ length }) => length > 0);
  const wanted =
    start === parent.start ? 0 : Math.min(...(following ?? [free[free.length - 1].end]));
  const nearest = (stretch: Span): number => Math.min(Math.max(wanted, stretch.start), stretch.end);
  const home = largest(free, (stretch) => -Math.abs(nearest(stretch) - wanted));
  return { start: nearest(home), end: nearest(home), stretch: home };
}

function largest<T>(items: readonly T[], sizeOf: (item: T) => number): T {
  const sizes = items.map(sizeOf);
  return items[sizes.lastIndexOf(Math.max(...sizes))];
}
