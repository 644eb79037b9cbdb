import { checkWritableFolder, exportMoses, loadSystem } from '@noisy-channel/phrase';
import type { Command } from 'commander';
import { withExample } from '../../help.js';
import { warn } from '../../io.js';

export function defineExport(command: Command): void {
  withExample(command, 'noisy mt export de-en.noisy -o model')
    .description('Write a system as a moses.ini with text tables and ARPA models.')
    .argument('<system>', 'a translation system')
    .requiredOption('-o, --output <folder>', 'the folder to write into')
    .action(async (path: string, { output }: { output: string }) => {
      checkWritableFolder(output);
      await exportMoses(loadSystem(path), output, { onWarning: warn });
    });
}
