import { lineError, NoisyError } from '@noisy-channel/core';
import sax from 'sax';
import { readBlocks } from '../read-text.js';
import { toSource, type TextInput } from '../text-source.js';
import type { TextPair } from './tsv.js';

/** These hold the formatting codes of the original document, not its text. */
const CODE_ELEMENTS = new Set(['bpt', 'ept', 'it', 'ph', 'ut']);

/** One translation unit: its text in each language, by lowercased language code. */
type Unit = Map<string, string>;

/**
 * Streams the pairs of a translation memory. A unit that lacks a language gives an empty side.
 * @param languages Codes such as `de` or `pt-BR`. Needed unless the file names its source language
 *   and has only one other.
 */
export async function* readTmx(input: TextInput, languages?: TextPair): AsyncGenerator<TextPair[]> {
  const { name } = toSource(input);
  const reader = new TmxParser(name);
  const seen = new Set<string>();
  let chosen = languages?.map((code) => toCode(code));
  for await (const { bytes } of readBlocks(input)) {
    yield reader.write(bytes.toString()).map((unit) => {
      for (const code of unit.keys()) seen.add(code);
      if (!languages) chosen = inferLanguages(name, reader.sourceLanguage, [...seen]);
      const [source, target] = chosen ?? [];
      return [textIn(unit, source), textIn(unit, target)];
    });
  }
  reader.close();
  const missing = chosen?.find((wanted) => ![...seen].some((code) => matches(code, wanted)));
  if (missing === undefined) return;
  const problem = `${name} has no text in "${missing}". Its languages are: ${[...seen].join(', ')}.`;
  throw new NoisyError('bad-input', problem);
}

function inferLanguages(name: string, declared: string, codes: string[]): string[] {
  const primary = (code: string): string => code.split('-')[0];
  const source = primary(declared);
  const others = [...new Set(codes.map(primary))].filter((code) => code !== source);
  if (others.length <= 1 && source !== '' && source !== '*all*') return [source, ...others];
  throw new NoisyError(
    'bad-input',
    `${name} has the languages ${codes.join(', ')}. Name the source and the target with --languages.`,
  );
}

function textIn(unit: Unit, wanted: string | undefined): string {
  return [...unit].find(([code]) => wanted !== undefined && matches(code, wanted))?.[1] ?? '';
}

function matches(code: string, wanted: string): boolean {
  return `${code}-`.startsWith(`${wanted}-`);
}

function toCode(language: string = ''): string {
  return language.trim().toLowerCase().replaceAll('_', '-');
}

class TmxParser {
  sourceLanguage: string = '';
  private readonly parser: sax.SAXParser = sax.parser(true);
  /** The names of the open elements, outermost first. */
  private readonly open: string[] = [];
  private finished: Unit[] = [];
  private unit: Unit = new Map();
  private language: string = '';

  constructor(name: string) {
    const { parser } = this;
    parser.onerror = (error) => {
      const cause = error.message.split('\n')[0];
      throw lineError(
        name,
        parser.line + 1,
        `not well-formed XML (${cause}). Export the file again.`,
      );
    };
    parser.onopentag = (tag) => {
      this.start(tag as sax.Tag);
    };
    parser.onclosetag = () => {
      if (this.open.pop() === 'tu') this.finished.push(this.unit);
    };
    parser.ontext = parser.oncdata = (text) => {
      if (!this.open.includes('seg') || this.open.some((name) => CODE_ELEMENTS.has(name))) return;
      this.unit.set(this.language, (this.unit.get(this.language) ?? '') + text);
    };
  }

  /** Parses more of the file and gives the units that ended in it. */
  write(text: string): Unit[] {
    this.finished = [];
    this.parser.write(text);
    return this.finished;
  }

  close(): void {
    this.parser.close();
  }

  private start({ name, attributes }: sax.Tag): void {
    const attribute = (pattern: RegExp): string =>
      toCode(Object.entries(attributes).find(([key]) => pattern.test(key))?.[1]);
    const element = name.toLowerCase();
    this.open.push(element);
    if (element === 'header') this.sourceLanguage = attribute(/^srclang$/i);
    if (element === 'tu') this.unit = new Map();
    if (element === 'tuv') this.unit.set((this.language = attribute(/^(xml:)?lang$/i)), '');
  }
}
