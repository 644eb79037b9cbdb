import type { Job } from '@noisy-channel/core';
import type { AlignedShard } from '@noisy-channel/corpus';
import type { TextShard } from '../inference/grid.js';
import { infer, startInference } from '../inference/infer.js';
import { chooseLinks, type LinkChoice } from '../links/choose-links.js';
import type { Parameters } from '../model/parameters.js';
import { lastStage } from '../model/recipes.js';

interface LinkingTypes {
  shard: TextShard;
  parameters: { model: Parameters; choice: LinkChoice };
  output: AlignedShard;
}

export const linkingJob: Job<LinkingTypes> = {
  name: 'align/link',
  label: () => 'Choosing links',
  map(shard, { model, choice }) {
    const { firstPair, source, target } = shard;
    const links = chooseLinks(infer(startInference(shard, model), lastStage(model.recipe)), choice);
    return { output: { firstPair, source, target, links } };
  },
};
