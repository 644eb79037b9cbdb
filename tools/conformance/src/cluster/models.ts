import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { data } from '../harness.js';
import { head, Site } from './site.js';

const [source, target] = ['train.de', 'train.en'].map((name) => head(3000, 'multi30k', name));

const dev = ['val.de', 'val.en'].map((name) => head(60, 'multi30k', name));

const COMMANDS: Record<string, string[] | undefined> = {
  'a language model': ['lm', 'train', data('multi30k', 'train.en')],
  'a tuned translation system': ['mt', 'train', source, target, '--tokenized', '--dev', ...dev],
  'a word ordering model': ['order', 'train', head(600, 'multi30k', 'train.en')],
};

void test('two nodes, with TLS and a token, make the local bytes of', async (check) => {
  const site = new Site(check);
  const credentials = site.credentials();
  const nodes = [0, 1].map(() => site.node(site.address, credentials.node));
  for (const [name, command = []] of Object.entries(COMMANDS)) {
    await check.test(name, async (step) => {
      const [local, remote] = ['local', 'remote'].map((file) => join(site.folder, file));
      await site.train(...command, '-o', local, '--threads', '1').ends();
      const lead = site.lead(...command, '-o', remote, '--threads', '2', ...credentials.lead);
      await lead.ends();
      step.diagnostic((await lead.says(/cluster: [1-9].*/))[0]);
      assert.doesNotMatch(lead.log, /Warning/);
      assert.ok(readFileSync(remote).equals(readFileSync(local)), 'the models differ');
      assert.deepEqual(readdirSync(site.checkpoints), []);
    });
  }
  for (const node of nodes) assert.notDeepEqual(readdirSync(node.cache), [], node.log);
});
