import { lineError, type NoisyError } from '@noisy-channel/core';
import { readLineBatches, splitTokens } from '@noisy-channel/corpus';

/** A line of a moses.ini that is neither blank nor a comment. */
export interface IniLine {
  tokens: string[];
  error(problem: string): NoisyError;
}

export interface IniSection {
  header: IniLine;
  lines: IniLine[];
}

export interface Ini {
  /** By name, in lower case. A section that is opened twice is one section. */
  sections: Map<string, IniSection>;
  comments: string[];
}

/** Real files have a few thousand. A table named by mistake is refused before it is all read. */
const MAX_CHARACTERS = 2 ** 18;

export async function readIni(path: string): Promise<Ini> {
  const ini: Ini = { sections: new Map(), comments: [] };
  let section: IniSection | undefined;
  let [lines, characters] = [0, 0];
  for await (const batch of readLineBatches(path)) {
    for (const whole of batch) {
      const number = ++lines;
      const error = (problem: string): NoisyError => lineError(path, number, problem);
      characters += whole.length + 1;
      if (characters > MAX_CHARACTERS) {
        throw lineError(
          path,
          number,
          `a moses.ini may have ${MAX_CHARACTERS} characters.`,
          'limit',
        );
      }
      const [, written, comment] = /^([^#]*)(.*)$/s.exec(whole) as string[];
      if (comment) ini.comments.push(comment.trim());
      const text = splitTokens(written).join(' ');
      const line: IniLine = { tokens: splitTokens(text.replace(/ ?= ?/g, '=')), error };
      const name = /^\[(.*)\]$/.exec(text)?.[1].trim().toLowerCase();
      if (name !== undefined) {
        section = ini.sections.get(name) ?? { header: line, lines: [] };
        ini.sections.set(name, section);
      } else if (text !== '') {
        if (!section) throw error('text before any [section]. Name a moses.ini file.');
        section.lines.push(line);
      }
    }
  }
  return ini;
}
