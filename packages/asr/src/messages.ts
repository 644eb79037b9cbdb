export type OnWarning = (message: string) => void;

/** Names the first few items of a list. */
export function listSome(items: readonly string[], most: number = 10): string {
  const more = items.length > most ? ` and ${items.length - most} more` : '';
  return items.slice(0, most).join(', ') + more;
}

/** "1 word", "2 words" */
export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}
