import { Syntax, type PairInput, type TextOptions } from '@noisy-channel/align';
import type { Runner } from '@noisy-channel/core';
import type { Command } from 'commander';
import { textInput, warn } from '../../io.js';

export interface SyntaxFlags {
  sourceSyntax?: string;
  targetSyntax?: string;
}

export function withPairArguments(command: Command): Command {
  return command
    .argument('<source>', 'text, one sentence a line; alone, lines of "source ||| target"')
    .argument('[target]', 'its translation');
}

export function withSyntaxOptions(command: Command): Command {
  return command
    .option('--source-syntax <file>', 'CoNLL-U, or lines with a tag for each source token')
    .option('--target-syntax <file>', 'the same for the target');
}

export function pairInput(source: string, target: string | undefined): PairInput {
  return target === undefined ? [textInput(source)] : [textInput(source), textInput(target)];
}

export async function textOptions(flags: SyntaxFlags, runner: Runner): Promise<TextOptions> {
  const read = async (path?: string): Promise<Syntax | undefined> =>
    path === undefined ? undefined : Syntax.read(textInput(path));
  return {
    sourceSyntax: await read(flags.sourceSyntax),
    targetSyntax: await read(flags.targetSyntax),
    runner,
    onWarning: warn,
  };
}
