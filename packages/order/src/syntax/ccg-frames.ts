import { SENTENCE, tree, type Frame, type Step, type Tree } from './supertag.js';

type Category = string | { result: Category; slash: string; argument: Category };

/** Real categories have a dozen atoms at most. */
const MAX_PIECES = 200;

/** The frame of a category such as `(S[dcl]\NP)/NP`, or undefined if it is not well formed. */
export function ccgFrame(name: string): Frame | undefined {
  const pieces = name.match(/[()/\\]|[^()/\\]+/g) ?? [];
  const category = pieces.length <= MAX_PIECES ? parse(pieces) : undefined;
  if (category === undefined || pieces.length > 0) return undefined;
  return { name, tree: toTree(category), steps: stepsOf(category) };
}

/** Uses up the pieces of one category. Slashes associate to the left. */
function parse(pieces: string[]): Category | undefined {
  let result = parseOperand(pieces);
  while (result !== undefined && (pieces[0] === '/' || pieces[0] === '\\')) {
    const [slash] = pieces.splice(0, 1);
    const argument = parseOperand(pieces);
    result = argument === undefined ? undefined : { result, slash, argument };
  }
  return result;
}

function parseOperand(pieces: string[]): Category | undefined {
  const piece = pieces.shift();
  if (piece !== '(') return piece === undefined || '/\\)'.includes(piece) ? undefined : piece;
  const inner = parse(pieces);
  if (pieces.shift() !== ')') return undefined;
  // CCGbank marks conjuncts after the bracket, as in (S\NP)[conj].
  if (pieces[0]?.startsWith('[')) pieces.shift();
  return inner;
}

function toTree(category: Category): Tree {
  if (typeof category === 'string') return tree(withoutFeatures(category), category);
  return tree(category.slash, toTree(category.result), toTree(category.argument));
}

function withoutFeatures(atom: string): string {
  return atom.replace(/\[[^\]]*\]/g, '');
}

/** A bare noun can stand for a noun phrase, so the stack does not tell them apart. */
function argumentName(atom: string): string {
  const name = withoutFeatures(atom);
  return name === 'S' ? SENTENCE : name === 'N' ? 'NP' : name;
}

/** Peels the arguments off, nearest first, down to an atom or to a modifier such as `N/N`. */
function unpack(category: Category): { result?: string; left: Category[]; right: Category[] } {
  const [left, right]: Category[][] = [[], []];
  for (; typeof category !== 'string'; category = category.result) {
    if (JSON.stringify(category.result) === JSON.stringify(category.argument))
      return { left, right };
    (category.slash === '/' ? right : left).push(category.argument);
  }
  const isPhrase = /^[A-Z]/.test(category) && !/^[LR][RQ][BU]$/.test(category);
  return { result: isPhrase ? argumentName(category) : undefined, left, right };
}

/** A word counts as its result at once, and then wants the arguments on its right. */
function stepsOf(category: Category): Step[] {
  const { result, left, right } = unpack(category);
  const resultsOf = (action: Step['action'], categories: Category[]): Step[] =>
    categories
      .flatMap((part) => unpack(part).result ?? [])
      .map((argument) => ({ action, argument }));
  const steps = resultsOf('take', left);
  if (result !== undefined) steps.push({ action: 'supply', argument: result });
  for (const wanted of right.toReversed()) {
    // Wanting an S\NP is wanting an S, and lending the NP that its verb will look for.
    steps.push(
      ...resultsOf('want', [wanted]),
      ...resultsOf('offer', unpack(wanted).left.toReversed()),
    );
  }
  return steps;
}
