import { scan, type Piece } from './scan.js';
import { isSpaced, parseToken, toTokens } from './tokenizer.js';

/** A tag, or a pair of tags around the tokens from `start` up to `end`. */
export interface Element {
  open: string;
  close: string;
  start: number;
  end: number;
  /** The spaces around the tag, which matter only for one that stands alone. */
  spaceBefore: boolean;
  spaceAfter: boolean;
  children: Element[];
}

/** Tags nested deeper than this are placed one by one, which bounds the recursion. */
const MAX_DEPTH = 100;

/** Raw text as tokens without its inline tags, and the tags as a tree over those tokens. */
export function extractMarkup(text: string): { tokens: string[]; markup: Element[] } {
  const pieces = scan(text);
  if (!pieces.some(({ kind }) => kind === 'tag')) return { tokens: toTokens(pieces), markup: [] };
  const kept: Piece[] = [];
  const elements: Element[] = [];
  let spaceAroundTags = false;
  pieces.forEach((piece, index) => {
    const { text, kind, spaceBefore } = piece;
    if (kind === 'tag') {
      const spaceAfter = pieces.at(index + 1)?.spaceBefore ?? false;
      const [start, end] = [kept.length, kept.length];
      addTag(elements, {
        open: text,
        close: '',
        start,
        end,
        spaceBefore,
        spaceAfter,
        children: [],
      });
      spaceAroundTags ||= spaceBefore;
      return;
    }
    // A tag parts two words as a space would.
    const parted =
      pieces[index - 1]?.kind === 'tag' && kind === 'word' && kept.at(-1)?.kind === 'word';
    const spaced = parted ? isSpaced({ text: kept[kept.length - 1].text }, { text }) : false;
    kept.push({ text, kind, spaceBefore: spaceBefore || spaceAroundTags || spaced });
    spaceAroundTags = false;
  });
  return { tokens: toTokens(kept), markup: elements };
}

/** A closing tag gathers all since its opening tag into one element; any other stands alone. */
function addTag(elements: Element[], tag: Element): void {
  const name = (text: string): string | undefined => /^<\/?([^ />]+)/.exec(text)?.[1].toLowerCase();
  const opens = ({ open, close }: Element): boolean =>
    close === '' && !open.startsWith('</') && !open.endsWith('/>') && name(open) === name(tag.open);
  const at = tag.open.startsWith('</') ? elements.findLastIndex(opens) : -1;
  if (at < 0 || depthOf(elements.slice(at + 1)) >= MAX_DEPTH) {
    elements.push(tag);
    return;
  }
  elements[at] = {
    ...elements[at],
    close: tag.open,
    end: tag.end,
    children: elements.splice(at + 1),
  };
}

function depthOf(elements: readonly Element[]): number {
  return elements.reduce((depth, { children }) => Math.max(depth, 1 + depthOf(children)), 0);
}

/** Detokenises with the tags put in. Their positions must be those of `tokens`, and in order. */
export function detokenizeWithMarkup(
  tokens: readonly string[],
  markup: readonly Element[],
): string {
  const parsed = tokens.map(parseToken);
  let text = '';
  let next = 0;
  // The gap before a token is written once: outside opening tags, or as a lone tag had it.
  let gapWritten = true;
  const writeGap = (): void => {
    if (!gapWritten && next < parsed.length && isSpaced(parsed[next - 1], parsed[next]))
      text += ' ';
    gapWritten = true;
  };
  const writeUpTo = (end: number): void => {
    for (; next < end; next++, gapWritten = false) {
      writeGap();
      text += parsed[next].text;
    }
  };
  const write = (element: Element): void => {
    writeUpTo(element.start);
    if (element.close === '') {
      const before = element.spaceBefore && text !== '' && !text.endsWith(' ') ? ' ' : '';
      text += before + element.open + (element.spaceAfter && next < parsed.length ? ' ' : '');
      gapWritten = true;
      return;
    }
    writeGap();
    text += element.open;
    element.children.forEach(write);
    writeUpTo(element.end);
    text += element.close;
  };
  markup.forEach(write);
  writeUpTo(parsed.length);
  return text;
}
