import type { Link } from '../links/links.js';

/** One pair with its links and, perhaps, the links that people gave it. */
export interface Picture {
  source: readonly string[];
  target: readonly string[];
  links: readonly Link[];
  gold?: readonly (Link & { sure: boolean })[];
}

export interface Mark {
  link?: Link;
  gold?: 'sure' | 'possible';
}

/** The marks of the cells that have one, at `source * target.length + target`. */
export function marksOf({ target, links, gold = [] }: Picture): Map<number, Mark> {
  const cellOf = (link: Link): number => link.source * target.length + link.target;
  const marks = new Map<number, Mark>(links.map((link) => [cellOf(link), { link }]));
  for (const link of gold) {
    marks.set(cellOf(link), { ...marks.get(cellOf(link)), gold: link.sure ? 'sure' : 'possible' });
  }
  return marks;
}

/** Control characters would steer a terminal, and XML cannot hold them. */
export function printable(word: string): string {
  return word.replace(/[\p{Cc}\ufffe\uffff]/gu, '\ufffd');
}
