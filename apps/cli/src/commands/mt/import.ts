import { checkWritable } from '@noisy-channel/core';
import { importMoses, saveSystem } from '@noisy-channel/phrase';
import type { Command } from 'commander';
import { withExample } from '../../help.js';

export function defineImport(command: Command): void {
  withExample(command, 'noisy mt import model/moses.ini -o de-en.noisy')
    .description('Turn a Moses system with text tables and ARPA models into a system file.')
    .argument('<moses.ini>', 'paths in it are relative to it')
    .requiredOption('-o, --output <system>', 'the system file to write')
    .action(async (path: string, { output }: { output: string }) => {
      checkWritable(output);
      await saveSystem(output, await importMoses(path));
    });
}
