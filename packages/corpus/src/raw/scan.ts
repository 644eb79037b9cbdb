/** A token of raw text, as it was typed. */
export interface Piece {
  text: string;
  kind: 'word' | 'punctuation' | 'placeholder' | 'tag';
  spaceBefore: boolean;
}

// Every repeat in these is bounded, so no line takes more than linear time.
const TAG = String.raw`</?[A-Za-z][\w:.-]{0,63}(?: [^<>\p{Cc}]{0,2000})?/?>`;
const NAME = String.raw`[\p{L}\p{N}_.:,#!$-]`;
const PLACEHOLDER = [
  String.raw`(?:[A-Za-z]{2,16}://|www\.)[^\s<>"\p{Cc}]{0,4000}[\p{L}\p{N}/=_]`,
  String.raw`\w[\w.+-]{0,63}@[A-Za-z\d-]{1,63}(?:\.[A-Za-z\d-]{1,63}){1,8}`,
  String.raw`\{\{[^{}\p{Cc}]{1,100}\}\}`,
  String.raw`[$%]?\{${NAME}{0,100}\}`,
  String.raw`(?<!\d)%(?:\d{1,2}\$|\(\w{1,64}\))?[-+#]?\d{0,3}(?:\.\d{1,2})?l{0,2}[@dfisux](?!\p{L})`,
  String.raw`(?<!\d)%\d{1,2}(?!\d)`,
].join('|');

/** The spans that stay whole and unchanged. An ASCII boundary lets them follow Chinese text. */
const VERBATIM = new RegExp(`(${TAG})|(?:(?<!\\w)|(?!\\w))(?:${PLACEHOLDER})`, 'gu');
const MAY_HOLD_VERBATIM = /[<{%@]|:\/\/|www\./;
const WHOLE_PLACEHOLDER = new RegExp(`^(?:${PLACEHOLDER})$`, 'u');

const LETTER = String.raw`[\p{L}\p{M}\p{N}\u200c\u200d]`;
const WORD = String.raw`${LETTER}+(?:(?<=\p{Nd})[.,:]\p{Nd}${LETTER}*)*`;
const SYMBOL = String.raw`\.{2,}|\p{RI}{2}|[^ ](?:[\p{M}\p{EMod}\u{e0020}-\u{e007f}]|\u200d\p{ExtPict})*`;
const PLAIN = new RegExp(`(${WORD})|${SYMBOL}`, 'gu');

/** The scripts that are written without spaces between words, and their punctuation. */
export const UNSPACED: string = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}\u3001-\u303f\u30fb\u30fc\uff01-\uff9f]`;
const HAS_UNSPACED = new RegExp(UNSPACED, 'u');

let segmenter: Intl.Segmenter | undefined;

/** V8's segmenter copies its input for every segment, so it gets long runs in parts. */
const SEGMENTER_INPUT = /[^]{1,500}/gu;

/** The text in NFC with plain apostrophes, single spaces and no invisible characters. */
export function normalize(text: string): string {
  const parts: string[] = [];
  forEachSpan(text, (span) => parts.push(span));
  return parts.join('').replace(/^ | $/g, '');
}

/** Splits raw text into tokens. Joining them as `spaceBefore` says gives {@link normalize}'s result. */
export function scan(text: string): Piece[] {
  const pieces: Piece[] = [];
  let spaceBefore = false;
  const add = (text: string, kind: Piece['kind']): void => {
    pieces.push({ text, kind, spaceBefore });
    spaceBefore = false;
  };
  forEachSpan(text, (span, kind) => {
    if (kind !== 'plain') {
      add(span, kind);
      return;
    }
    const unspaced = HAS_UNSPACED.test(span);
    for (let match; (match = PLAIN.exec(span));) {
      spaceBefore = span[match.index - 1] === ' ';
      if (!match[1]) add(match[0], 'punctuation');
      else if (!unspaced) add(match[0], 'word');
      else for (const word of segment(match[0])) add(word, 'word');
    }
    spaceBefore = span.endsWith(' ');
  });
  return pieces;
}

/** Whether a token is a URL, an address or a slot such as `{name}` or `%s`. */
export function isPlaceholder(token: string): boolean {
  return WHOLE_PLACEHOLDER.test(token);
}

function forEachSpan(
  text: string,
  visit: (span: string, kind: 'plain' | 'placeholder' | 'tag') => void,
): void {
  let end = 0;
  for (const match of MAY_HOLD_VERBATIM.test(text) ? text.matchAll(VERBATIM) : []) {
    visit(normalizePlain(text.slice(end, match.index)), 'plain');
    visit(match[0], match[1] ? 'tag' : 'placeholder');
    end = match.index + match[0].length;
  }
  visit(normalizePlain(text.slice(end)), 'plain');
}

function normalizePlain(text: string): string {
  if (!/[^ -~]| {2}/.test(text)) return text;
  return text
    .replace(/[\u00ad\u200b\u2060\ufeff]/g, '')
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .normalize()
    .replace(/(?<=\p{L})\u2019(?=\p{L})/gu, "'");
}

function segment(run: string): string[] {
  if (!HAS_UNSPACED.test(run)) return [run];
  // A fixed locale: the user's own must not change a model.
  const words = (segmenter ??= new Intl.Segmenter('en', { granularity: 'word' }));
  return (run.match(SEGMENTER_INPUT) ?? []).flatMap((part) =>
    Array.from(words.segment(part), ({ segment }) => segment),
  );
}
