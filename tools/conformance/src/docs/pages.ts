import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { REPOSITORY } from '../harness.js';

export interface Block {
  language: string;
  code: string;
}

export interface Page {
  /** From the root of the repository. */
  path: string;
  /** The text outside the fenced blocks. */
  prose: string;
  blocks: Block[];
}

const FENCED = /^( *)```(\w*)\n(.*?)^\1```$/gms;

/** Every Markdown file of the project. */
export function readPages(): Page[] {
  const listing = ['ls-files', '-z', '--cached', '--others', '--exclude-standard', '*.md'];
  const paths = execFileSync('git', listing, { cwd: REPOSITORY, encoding: 'utf8' }).split('\0');
  return paths.filter(Boolean).map((path) => {
    const text = readFileSync(join(REPOSITORY, path), 'utf8');
    const blocks = Array.from(text.matchAll(FENCED), ([, indent, language, code]) => ({
      language,
      code: code.replace(new RegExp(`^${indent}`, 'gm'), ''),
    }));
    return { path, prose: text.replace(FENCED, ''), blocks };
  });
}
