/** Splits tokenised text as the server does: at ASCII white space only. */
export function wordsOf(text: string): string[] {
  return text.split(/[ \t-\r]+/).filter((word) => word !== '');
}
