import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test, type TestContext } from 'node:test';
import { Program, until } from './program.js';
import { Relay } from './relay.js';
import { head, newPort, Site } from './site.js';

const ALIGN = [
  'align',
  'train',
  ...['train.de', 'train.en'].map((name) => head(10_000, 'multi30k', name)),
];

/** The hash of the local links, and how many bytes the nodes send in all. */
const expected = { links: '', bytes: 0 };

void test('a trial cluster makes the local links', async (check) => {
  const site = new Site(check);
  expected.links = await site.train(...ALIGN, '--threads', '1').ends();
  const trial = site.train(...ALIGN, '--trial-cluster', '2');
  assert.equal(await trial.ends(), expected.links);
  expected.bytes = 1e6 * Number((await trial.says(/received ([\d.]+) MB/))[1]);
  assert.deepEqual(readdirSync(site.checkpoints), []);
});

/** Starts a node, and holds its results back once it has sent this share of the whole training's. */
async function heldNode(site: Site, share: number): Promise<[Program, Relay]> {
  const relay = await Relay.start(site.check, site.address);
  const node = site.node(relay.address);
  await relay.holdAt(share * expected.bytes);
  return [node, relay];
}

async function assertSameLinks(lead: Program): Promise<void> {
  assert.equal(await lead.ends(), expected.links);
}

async function temporalOf(lead: Program): Promise<number> {
  return Number((await lead.says(/started Temporal .* as process (\d+)/))[1]);
}

function isRunning(pid: number): boolean {
  try {
    return !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

function startTemporal(check: TestContext, port: number, database: string): Program {
  const settings = [
    '--headless',
    '--ip',
    '127.0.0.1',
    '--port',
    String(port),
    '--db-filename',
    database,
  ];
  const command = ['temporal', 'server', 'start-dev', ...settings];
  return new Program(check, command, { TEMPORAL_VERSION_CHECK_DISABLED: '1' });
}

// Most of the time goes in waiting for heartbeats to be missed.
void describe('the links are the same after', { concurrency: 3 }, () => {
  void test('a node is cut off in its own network namespace', async (check) => {
    const ip = (line: string, pid?: number): unknown =>
      execFileSync('nsenter', [
        `--net=/proc/${pid ?? process.pid}/ns/net`,
        'ip',
        ...line.split(' '),
      ]);
    for (const line of [
      'link add near type veth peer name far',
      'address add 10.77.0.1/24 dev near',
      'link set near up',
    ])
      ip(line);
    const site = new Site(check, '10.77.0.1');
    const credentials = site.credentials();
    const lead = site.lead(...ALIGN, ...credentials.lead);
    const relay = await Relay.start(check, site.address);
    const remote = site.node(relay.address, credentials.node, ['unshare', '--net']);
    await remote.says(/waiting for the coordinator/);
    const held = relay.holdAt(0.3 * expected.bytes);
    ip(`link set far netns ${String(remote.process.pid)}`);
    for (const line of ['address add 10.77.0.2/24 dev far', 'link set far up'])
      ip(line, remote.process.pid);
    await held;

    ip('link set far down', remote.process.pid);
    relay.release();
    await lead.says(/left: it stopped answering/);
    const local = site.node(site.address, credentials.node);
    await assertSameLinks(lead);

    // Once its link is mended, the node finds the next training by itself.
    await local.kill();
    ip('link set far up', remote.process.pid);
    await assertSameLinks(site.lead(...ALIGN, ...credentials.lead));
  });

  void test('a node is frozen and later woken', async (check) => {
    const site = new Site(check);
    const lead = site.lead(...ALIGN);
    const [sleeper, relay] = await heldNode(site, 0.2);
    sleeper.process.kill('SIGSTOP');
    relay.release();
    await lead.says(/left: it stopped answering/);
    const [, otherRelay] = await heldNode(site, 0.3);
    sleeper.process.kill('SIGCONT');
    await sleeper.says(/working for[^]*working for/);
    otherRelay.release();
    await assertSameLinks(lead);
  });

  void test('a node is killed in mid-round', async (check) => {
    const site = new Site(check);
    const lead = site.lead(...ALIGN);
    await lead.says(/waiting for a node to join/);
    const [node, relay] = await heldNode(site, 0.3);
    await node.kill();
    relay.release();
    await lead.says(/ left: /);
    site.node();
    await assertSameLinks(lead);
  });

  void test('the coordinator is killed and rerun', async (check) => {
    const site = new Site(check);
    const first = site.lead(...ALIGN, '--checkpoint-every', '0');
    const [, relay] = await heldNode(site, 0.6);
    const temporal = await temporalOf(first);
    await first.kill();
    relay.release();
    await until(
      () => !isRunning(temporal),
      () => 'Temporal to end with its coordinator',
    );
    const files = readdirSync(site.checkpoints, { recursive: true, encoding: 'utf8' });
    const hasResults = files.some((file) => /cluster-\d+\/[^/]+\/\d+$/.test(file));

    const second = site.lead(...ALIGN);
    await assertSameLinks(second);
    assert.match(second.log, /resuming from a checkpoint/);
    assert.equal(second.log.includes('resuming in mid-round'), hasResults, second.log);
    assert.deepEqual(readdirSync(site.checkpoints), []);
  });

  void test("the coordinator's own Temporal server is killed", async (check) => {
    const site = new Site(check);
    const lead = site.lead(...ALIGN);
    const [, relay] = await heldNode(site, 0.3);
    process.kill(await temporalOf(lead), 'SIGKILL');
    relay.release();
    await assertSameLinks(lead);
    assert.match(lead.log, /started Temporal[^]*started Temporal/);
  });

  void test('an existing Temporal server is killed and restarted', async (check) => {
    const site = new Site(check);
    const [port, database] = [newPort(), join(site.folder, 'temporal.db')];
    const temporal = startTemporal(check, port, database);
    await temporal.prints();
    const lead = site.lead(...ALIGN, '--temporal', `127.0.0.1:${port}`);
    const [, relay] = await heldNode(site, 0.3);
    await temporal.kill();
    relay.release();
    await lead.says(/waiting for Temporal/);
    startTemporal(check, port, database);
    await assertSameLinks(lead);
  });

  void test('a transfer is damaged in each direction', async (check) => {
    const site = new Site(check);
    const lead = site.lead(...ALIGN);
    const relay = await Relay.start(check, site.address);
    relay.damageAfter = { down: 0, up: 0.5 * expected.bytes };
    site.node(relay.address);
    await assertSameLinks(lead);
    assert.match(lead.log, /data was damaged on its way[^]*results were damaged on their way/);
  });

  void test('a node with a wrong token is refused, and gets no data', async (check) => {
    const site = new Site(check);
    const [right, wrong] = ['right', 'wrong'].map((token) => {
      writeFileSync(join(site.folder, token), token);
      return ['--token-file', join(site.folder, token)];
    });
    const lead = site.lead(...ALIGN, ...right);
    await lead.says(/waiting for a node to join/);
    const relay = await Relay.start(check, site.address);
    const stranger = site.node(relay.address, wrong);
    await stranger.ends(2);
    assert.match(stranger.log, /refused this node: the token is wrong/);
    assert.ok(relay.bytes.down < 1000, `it was sent ${relay.bytes.down} bytes`);
    assert.deepEqual(readdirSync(stranger.cache), []);
    site.node(site.address, right);
    await assertSameLinks(lead);
  });

  void test('a local run is killed and rerun', async (check) => {
    const site = new Site(check);
    const first = site.train(...ALIGN, '--checkpoint-every', '0');
    // With nobody reading its links, which are more than a pipe holds, it cannot finish first.
    first.process.stdout?.pause();
    const saved = (): boolean =>
      existsSync(site.checkpoints) &&
      readdirSync(site.checkpoints, { recursive: true, encoding: 'utf8' }).some((file) =>
        /\.[\da-f]{64}$/.test(file),
      );
    await until(saved, () => 'a checkpoint');
    await first.kill();
    const second = site.train(...ALIGN);
    await assertSameLinks(second);
    assert.match(second.log, /resuming from a checkpoint/);
    assert.deepEqual(readdirSync(site.checkpoints), []);
  });
});
