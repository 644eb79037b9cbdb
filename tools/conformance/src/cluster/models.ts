import assert from 'node:assert/strict';
import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { TestContext } from 'node:test';
import { TRAININGS, undisturbed } from './commands.js';
import { Site } from './site.js';

/** Between them, these run the jobs of the other commands too. */
const COMMANDS = ['lm train', 'align train', 'mt train', 'asr train', 'order train'];

export async function checkModels(check: TestContext): Promise<void> {
  const site = new Site(check);
  const credentials = site.credentials();
  const nodes = [0, 1].map(() => site.node(site.address, credentials.node));
  for (const name of COMMANDS) {
    await check.test(name, async (step) => {
      const training = TRAININGS[name];
      rmSync(join(site.output, 'model'), { force: true });
      const lead = site.lead(...training(site.output), '--threads', '1', ...credentials.lead);
      await lead.ends();
      step.diagnostic((await lead.says(/cluster: [1-9].*/))[0]);
      assert.doesNotMatch(lead.log, /Warning/);
      site.assertFinishedAs(await undisturbed(step, training));
    });
  }
  for (const node of nodes) assert.notDeepEqual(readdirSync(node.cache), [], node.log);
}
