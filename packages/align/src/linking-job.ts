import type { Job } from '@noisy-channel/core';
import type { AlignedShard, ParallelShard } from '@noisy-channel/corpus';
import { chooseLinks, type LinkChoice } from './choose-links.js';
import { infer } from './inference.js';
import type { Parameters } from './parameters.js';

interface LinkingTypes {
  shard: ParallelShard;
  parameters: { model: Parameters; choice: LinkChoice };
  output: AlignedShard;
}

export const linkingJob: Job<LinkingTypes> = {
  name: 'align/link',
  label: () => 'Choosing links',
  map(shard, { model, choice }) {
    const { stages } = model.recipe;
    const { grid } = infer(shard, model, stages[stages.length - 1]);
    return { output: { ...shard, links: chooseLinks(grid, model.generated, choice) } };
  },
};
