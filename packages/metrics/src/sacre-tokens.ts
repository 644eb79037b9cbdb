/** What Python's `str.split` counts as white space, which is not quite JavaScript's `\s`. */
// eslint-disable-next-line no-control-regex
const WORD = /[^\p{White_Space}\x1c-\x1f]+/gu;

export function splitWords(line: string): string[] {
  return line.match(WORD) ?? [];
}

/** The tokens of NIST's mteval-v13a script, which is sacreBLEU's default. */
export function tokenize13a(line: string): string[] {
  const plain = line
    .replaceAll('<skipped>', '')
    .replaceAll('&quot;', '"')
    .replaceAll('&amp;', '&')
    .replaceAll('&lt;', '<')
    .replaceAll('&gt;', '>');
  return splitWords(
    ` ${plain} `
      .replace(/[ -&(-+/:-@[-`{-~]/g, ' $& ')
      .replace(/(\D)([.,])/gu, '$1 $2 ')
      .replace(/([.,])(\D)/gu, ' $1 $2')
      .replace(/(\d)-/g, '$1 - '),
  );
}
