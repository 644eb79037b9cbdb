import { HEURISTICS, readPairBatches, symmetrize, type Heuristic } from '@noisy-channel/align';
import { parseLinks } from '@noisy-channel/metrics';
import type { Command } from 'commander';
import { withExample } from '../../help.js';
import { print, textInput } from '../../io.js';
import { choiceOption } from '../../options.js';

export function defineSymmetrize(command: Command): void {
  withExample(command, 'noisy align symmetrize forward.links backward.links > both.links')
    .description('Combine the links of two directions that were trained apart, by any aligner.')
    .argument('<forward>', 'links with at most one for each target word: i-j, source first')
    .argument('<backward>', 'links with at most one for each source word, also source first')
    .addOption(
      choiceOption('--method <name>', 'the heuristic', HEURISTICS).default('grow-diag-final-and'),
    )
    .action(
      async (forwardPath: string, backwardPath: string, { method }: { method: Heuristic }) => {
        const inputs = [textInput(forwardPath), textInput(backwardPath)] as const;
        let line = 0;
        for await (const batch of readPairBatches(inputs)) {
          const lines = batch[0].map((_, index) => {
            line++;
            const [forward, backward] = inputs.map(({ name }, side) =>
              parseLinks(batch[side][index], name, line),
            );
            const links = symmetrize(forward, backward, method);
            return `${links.map(({ source, target }) => `${source}-${target}`).join(' ')}\n`;
          });
          await print(lines.join(''));
        }
      },
    );
}
