import { lineError, type NoisyError } from '@noisy-channel/core';
import { readLineBatches } from './read-text.js';
import { splitTokens } from './sentences.js';
import { toSource, type TextInput } from './text-source.js';

/** The head of a sentence's root. */
export const ROOT = -1;

/** A syntactic word. A column that was left out holds `_`, as in the file. */
export interface ConlluWord {
  /** It may contain spaces. */
  form: string;
  lemma: string;
  upos: string;
  xpos: string;
  features: string;
  /** The head's position from 0, or {@link ROOT}; undefined if the sentence has no tree. */
  head: number | undefined;
  relation: string;
  misc: string;
  line: number;
}

const COLUMNS = 'ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC'.split(' ');
const WHOLE_NUMBER = /^\d+$/;
const MULTIWORD_TOKEN = /^(\d+)-(\d+)$/;
const EMPTY_NODE = /^(\d+)\.\d+$/;

/**
 * Streams sentences, a batch at a time. Comments, empty nodes and the ranges of multiword tokens
 * are passed over; the words within a range are kept. Trees are checked to be trees.
 */
export async function* readConlluBatches(input: TextInput): AsyncGenerator<ConlluWord[][]> {
  const parser = new ConlluParser(toSource(input).name);
  for await (const lines of readLineBatches(input)) yield parser.parse(lines);
  yield parser.finish();
}

export async function readConllu(input: TextInput): Promise<ConlluWord[][]> {
  const batches: ConlluWord[][][] = [];
  for await (const batch of readConlluBatches(input)) batches.push(batch);
  return batches.flat();
}

/** Whether a text is meant as CoNLL-U, well formed or not, going by its name and first lines. */
export function looksLikeConllu(name: string, firstLines: readonly string[]): boolean {
  if (/\.conllu(\.gz)?$/i.test(name)) return true;
  for (const line of firstLines.map((text) => text.trim())) {
    if (/^#\s*(sent_id|text|newdoc id|global\.columns)\s*=/.test(line)) return true;
    if (line === '' || line.startsWith('#')) continue;
    const fields = splitTokens(line);
    return /^1(-\d+)?$/.test(fields[0]) && fields.length >= 8 && fields.includes('_');
  }
  return false;
}

/** Takes a file's lines in order, and gives each sentence once its end has been seen. */
export class ConlluParser {
  private line: number = 0;
  private words: ConlluWord[] = [];
  private lastRange: { end: number; line: number } = { end: 0, line: 0 };

  constructor(private readonly name: string) {}

  parse(lines: readonly string[]): ConlluWord[][] {
    const sentences: ConlluWord[][] = [];
    for (const line of lines) {
      this.line++;
      const text = line.trim();
      if (text === '') sentences.push(...this.finish());
      else if (!text.startsWith('#')) this.addRow(this.splitRow(text));
    }
    return sentences;
  }

  /** Ends the sentence that is open, if one is. */
  finish(): ConlluWord[][] {
    const { words, lastRange } = this;
    if (lastRange.end > words.length) {
      const problem = `the multiword token ends at word ${lastRange.end}, but its sentence has ${words.length}. Mend the range.`;
      throw this.error(problem, lastRange.line);
    }
    this.checkHeads(words);
    this.words = [];
    this.lastRange = { end: 0, line: 0 };
    return words.length > 0 ? [words] : [];
  }

  private splitRow(text: string): string[] {
    const fields = text.split('\t').map((field) => field.trim());
    if (fields.length !== COLUMNS.length) {
      // Editors turn tabs into spaces, which is harmless while no field contains one.
      const spaced = splitTokens(text);
      if (spaced.length === COLUMNS.length && fields.length === 1) return spaced;
      const found = fields.length === 1 ? spaced.length : fields.length;
      throw this.error(
        `CoNLL-U has 10 tab-separated columns, but this line has ${found}. Write _ for a missing value.`,
      );
    }
    const empty = fields.indexOf('');
    if (empty >= 0) throw this.error(`${COLUMNS[empty]} is empty. Write _ for a missing value.`);
    return fields;
  }

  private addRow([id, form, lemma, upos, xpos, features, head, relation, , misc]: string[]): void {
    const { words, line } = this;
    if (!WHOLE_NUMBER.test(id) || Number(id) !== words.length + 1) {
      this.passOver(id);
      return;
    }
    if (head !== '_' && !WHOLE_NUMBER.test(head)) {
      throw this.error(`HEAD is "${head}". Give the head's ID, or 0 for the root.`);
    }
    const position = head === '_' ? undefined : Number(head) - 1;
    words.push({ form, lemma, upos, xpos, features, head: position, relation, misc, line });
  }

  /** Accepts the ID of a row that is not a word, if it is in its place. */
  private passOver(id: string): void {
    const next = this.words.length + 1;
    if (Number(EMPTY_NODE.exec(id)?.[1]) === next - 1) return;
    const [, start, end] = (MULTIWORD_TOKEN.exec(id) ?? []).map(Number);
    if (start === next && end >= start && start > this.lastRange.end) {
      this.lastRange = { end, line: this.line };
      return;
    }
    throw this.error(
      `the ID is "${id}" where word ${next} is due. Number each sentence's words from 1, and put one blank line between sentences.`,
    );
  }

  private checkHeads(words: readonly ConlluWord[]): void {
    if (words.every(({ head }) => head === undefined)) return;
    const heads = words.map(({ head, line }) => {
      if (head !== undefined && head < words.length) return head;
      const problem =
        head === undefined
          ? 'HEAD is _, but other words of the sentence have one. Give every word a head, or none.'
          : `HEAD is ${head + 1}, but the sentence has ${words.length} words. Mend the HEAD column.`;
      throw this.error(problem, line);
    });
    // Each word is marked with the first walk to reach it, so a walk that meets its own mark loops.
    const walks = new Int32Array(words.length).fill(-1);
    for (let first = 0; first < words.length; first++) {
      let at = first;
      for (; at !== ROOT && walks[at] < 0; at = heads[at]) walks[at] = first;
      if (at === ROOT || walks[at] !== first) continue;
      const problem = `the heads of word ${at + 1} lead back to it and never to the root. Mend the HEAD column.`;
      throw this.error(problem, words[at].line);
    }
  }

  private error(problem: string, line: number = this.line): NoisyError {
    return lineError(this.name, line, problem);
  }
}
