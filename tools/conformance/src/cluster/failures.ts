import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { TestContext } from 'node:test';
import { pairs, undisturbed, type Training } from './commands.js';
import { filesIn } from './files.js';
import { until, type Program } from './program.js';
import { Relay } from './relay.js';
import { newPort, Site, type Checks } from './site.js';
import { startTemporal, temporalEnds, temporalOf } from './temporal.js';

const text = pairs(10_000);
const ALIGN: Training = (output) => [
  ...['align', 'train', ...text, '--model', 'diagonal'],
  ...['-o', join(output, 'model'), '--threads', '1'],
];

/** More than one shard's results, and well short of the first round's. */
const SOME_RESULTS = 1_000_000;

function startLead(site: Site, ...options: string[]): Program {
  return site.lead(...ALIGN(site.output), ...options);
}

/** Starts a node, and holds its results back in the middle of a round. */
async function heldNode(site: Site, condition?: () => boolean): Promise<[Program, Relay]> {
  const relay = await Relay.start(site.check, site.address);
  const node = site.node(relay.address);
  await relay.holdWhen(condition ?? (() => relay.bytes.up > SOME_RESULTS));
  return [node, relay];
}

async function assertSameModel(site: Site, lead: Program): Promise<void> {
  await lead.ends();
  site.assertFinishedAs(await undisturbed(site.check, ALIGN));
}

/** Runs iproute2 in the network namespace of a process. */
function ip(pid: number | undefined, ...lines: string[]): void {
  for (const line of lines)
    execFileSync('nsenter', [`--net=/proc/${String(pid)}/ns/net`, 'ip', ...line.split(' ')]);
}

async function cutOff(check: TestContext): Promise<void> {
  ip(process.pid, 'link add near type veth peer name far');
  ip(process.pid, 'address add 10.77.0.1/24 dev near', 'link set near up');
  const site = new Site(check, '10.77.0.1');
  const credentials = site.credentials();
  const lead = startLead(site, ...credentials.lead);
  const relay = await Relay.start(check, site.address);
  const remote = site.node(relay.address, credentials.node, ['unshare', '--net']);
  const { pid } = remote.process;
  await remote.says(/waiting for the coordinator/);
  const held = relay.holdWhen(() => relay.bytes.up > SOME_RESULTS);
  ip(process.pid, `link set far netns ${String(pid)}`);
  ip(pid, 'address add 10.77.0.2/24 dev far', 'link set far up');
  await held;

  ip(pid, 'link set far down');
  relay.release();
  await lead.says(/left: it stopped answering/);
  const local = site.node(site.address, credentials.node);
  await assertSameModel(site, lead);

  // Once its link is mended, the node finds the next training by itself.
  await local.kill();
  ip(pid, 'link set far up');
  await startLead(site, ...credentials.lead).says(/ joined /);
}

/** After each of these, the model must be the local one. */
export const FAILURES: Checks = {
  'a node is cut off in its own network namespace': cutOff,

  async 'a node is frozen and later woken'(check) {
    const site = new Site(check);
    const lead = startLead(site);
    const [sleeper, relay] = await heldNode(site);
    sleeper.process.kill('SIGSTOP');
    relay.release();
    await lead.says(/left: it stopped answering/);
    const [, otherRelay] = await heldNode(site);
    sleeper.process.kill('SIGCONT');
    await sleeper.says(/working for[^]*working for/);
    otherRelay.release();
    await assertSameModel(site, lead);
  },

  async 'a node is killed in mid-round'(check) {
    const site = new Site(check);
    const lead = startLead(site);
    await lead.says(/waiting for a node to join/);
    const [node, relay] = await heldNode(site);
    await node.kill();
    relay.release();
    await lead.says(/ left: /);
    site.node();
    await assertSameModel(site, lead);
  },

  async 'the coordinator is killed and rerun'(check) {
    const site = new Site(check);
    const hasResults = (): boolean =>
      filesIn(site.checkpoints).some((file) => /cluster-\d+\/[^/]+\/\d+$/.test(file));
    const first = startLead(site, '--checkpoint-every', '0');
    const [, relay] = await heldNode(site, () => site.hasCheckpoint() && hasResults());
    await first.kill();
    relay.release();
    await temporalEnds(first);
    // What was already on its way may have finished the round.
    const inMidRound = hasResults();

    const second = startLead(site);
    await assertSameModel(site, second);
    assert.match(second.log, /resuming from a checkpoint/);
    if (inMidRound) assert.match(second.log, /resuming in mid-round/);
  },

  async "the coordinator's own Temporal server is killed"(check) {
    const site = new Site(check);
    const lead = startLead(site);
    const [, relay] = await heldNode(site);
    process.kill(await temporalOf(lead), 'SIGKILL');
    relay.release();
    await assertSameModel(site, lead);
    assert.doesNotMatch(lead.log, /did not start/);
  },

  async 'an existing Temporal server is killed and restarted'(check) {
    const site = new Site(check);
    const [port, database] = [newPort(), join(site.folder, 'temporal.db')];
    const temporal = startTemporal(check, port, database);
    await temporal.prints();
    const lead = startLead(site, '--temporal', `127.0.0.1:${port}`);
    const [, relay] = await heldNode(site);
    await temporal.kill();
    relay.release();
    await lead.says(/waiting for Temporal/);
    startTemporal(check, port, database);
    await assertSameModel(site, lead);
  },

  async 'a transfer is damaged in each direction'(check) {
    const site = new Site(check);
    const lead = startLead(site);
    const relay = await Relay.start(check, site.address);
    relay.damageAfter = { down: 0, up: SOME_RESULTS };
    site.node(relay.address);
    await assertSameModel(site, lead);
    assert.match(lead.log, /data was damaged on its way[^]*results were damaged on their way/);
  },

  async 'a node with a wrong token is refused, and gets no data'(check) {
    const site = new Site(check);
    const [right, wrong] = ['right', 'wrong'].map((token) => {
      writeFileSync(join(site.folder, token), token);
      return ['--token-file', join(site.folder, token)];
    });
    const lead = startLead(site, ...right);
    await lead.says(/waiting for a node to join/);
    const relay = await Relay.start(check, site.address);
    const stranger = site.node(relay.address, wrong);
    await stranger.ends(2);
    assert.match(stranger.log, /refused this node: the token is wrong/);
    assert.ok(relay.bytes.down < 1000, `it was sent ${relay.bytes.down} bytes`);
    assert.deepEqual(readdirSync(stranger.cache), []);
    site.node(site.address, right);
    await assertSameModel(site, lead);
  },

  async 'a local run is killed, and rerun on a trial cluster'(check) {
    const site = new Site(check);
    const first = site.train(...ALIGN(site.output), '--checkpoint-every', '0');
    // With nobody reading its links, which are more than a pipe holds, it cannot finish first.
    first.process.stdout?.pause();
    await until(
      () => site.hasCheckpoint(),
      () => 'a checkpoint',
    );
    await first.kill();
    const second = site.train(...ALIGN(site.output), '--trial-cluster', '2');
    await assertSameModel(site, second);
    assert.match(second.log, /resuming from a checkpoint/);
  },
};
