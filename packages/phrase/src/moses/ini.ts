import { lineError, type NoisyError } from '@noisy-channel/core';
import { readLines, splitTokens } from '@noisy-channel/corpus';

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

export async function readIni(path: string): Promise<Ini> {
  const ini: Ini = { sections: new Map(), comments: [] };
  let section: IniSection | undefined;
  for (const [index, whole] of (await readLines(path)).entries()) {
    const [, text, comment] = /^([^#]*)(.*)$/s.exec(whole) as string[];
    if (comment) ini.comments.push(comment.trim());
    const line: IniLine = {
      tokens: splitTokens(text.replace(/\s*=\s*/g, '=')),
      error: (problem) => lineError(path, index + 1, problem),
    };
    const name = /^\s*\[\s*(.*?)\s*\]\s*$/.exec(text)?.[1].toLowerCase();
    if (name !== undefined) {
      section = ini.sections.get(name) ?? { header: line, lines: [] };
      ini.sections.set(name, section);
    } else if (line.tokens.length > 0) {
      if (!section) throw line.error('text before any [section]. Name a moses.ini file.');
      section.lines.push(line);
    }
  }
  return ini;
}
