/** A labelled tree: the form in which the tree kernel compares supertags. */
export interface Tree {
  label: string;
  children: Tree[];
}

export function tree(label: string, ...children: (Tree | string)[]): Tree {
  return {
    label,
    children: children.map((child) => (typeof child === 'string' ? tree(child) : child)),
  };
}

/**
 * What a word does to the stack of open arguments. It can `take` one that is on offer, `fill` one
 * that is wanted, `offer` or `want` one, or `supply` one: fill it if it is wanted, else offer it.
 */
export interface Step {
  action: 'take' | 'fill' | 'offer' | 'want' | 'supply';
  argument: string;
}

/** The argument that a sentence starts by wanting. */
export const SENTENCE = 'root';

/** How a word combines with the words round it, whatever its part of speech. */
export interface Frame {
  name: string;
  tree: Tree;
  steps: Step[];
}

/** A word's entry in a syntactic lexicon. */
export interface Supertag extends Frame {
  partOfSpeech: string;
}

export function toSupertag(partOfSpeech: string, frame: Frame): Supertag {
  return {
    partOfSpeech,
    name: `${partOfSpeech}:${frame.name}`,
    tree: tree('entry', tree('tag', partOfSpeech), frame.tree),
    steps: frame.steps,
  };
}
