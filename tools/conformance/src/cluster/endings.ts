import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { TestContext } from 'node:test';
import { data } from '../harness.js';
import { pairs, TRAININGS, undisturbed, type Training } from './commands.js';
import { filesIn } from './files.js';
import { until, type Program } from './program.js';
import { Site, type Checks } from './site.js';
import { temporalEnds } from './temporal.js';

const PAGE_BYTES = 4096;
const ROOMY = 2 ** 26;

/** Mounts a disk of its own on a folder, and gives a way to change its size. */
function mountDisk(check: TestContext, folder: string, bytes: number): (bytes: number) => unknown {
  execFileSync('mount', ['-t', 'tmpfs', '-o', `size=${bytes}`, 'disk', folder]);
  check.after(() => execFileSync('umount', ['--lazy', folder]));
  return (size) => execFileSync('mount', ['-o', `remount,size=${size}`, folder]);
}

function bytesOnDisk(folder: string): number {
  const pagesOf = (file: string): number =>
    Math.ceil(statSync(join(folder, file)).size / PAGE_BYTES);
  return PAGE_BYTES * filesIn(folder).reduce((sum, file) => sum + pagesOf(file), 0);
}

/** One message says why it ended, and it has left nothing but checkpoints. */
async function assertCleanEnd(site: Site, run: Program, cause?: RegExp): Promise<void> {
  await run.ends(cause ? 1 : 'SIGINT');
  const errors = run.log.split('\n').filter((line) => /error|^\s+at /i.test(line));
  assert.equal(errors.length, cause ? 1 : 0, run.log);
  if (cause) assert.match(errors[0], cause);
  assert.deepEqual([...readdirSync(site.output), ...readdirSync(site.temporary)], []);
}

async function checkEndings(check: TestContext, training: Training): Promise<void> {
  const reference = await undisturbed(check, training);
  const site = new Site(check);
  const command = [...training(site.output), '--checkpoint-every', '0'];
  const alone = [...command, '--threads', '1'];
  // All but the last page of the last file fits.
  const resize = mountDisk(check, site.output, bytesOnDisk(reference.output) - PAGE_BYTES);

  // The first checkpoint is the second file.
  await assertCleanEnd(site, site.interrupted(site.checkpoints, 2, [...command, '--threads', '2']));

  const resumed = site.train(...alone);
  await assertCleanEnd(site, resumed, /^error: cannot write .*output.*: the disk is full\.$/);
  assert.match(resumed.log, /resuming from a checkpoint/);

  resize(ROOMY);
  await assertCleanEnd(
    site,
    site.interrupted(site.output, filesIn(reference.output).length, alone),
  );

  await site.train(...alone).ends();
  site.assertFinishedAs(reference);
}

const ALIGN = ['align', 'train', ...pairs(10_000), '--model', 'diagonal'];

export const ENDINGS: Checks = {
  ...Object.fromEntries(
    Object.entries(TRAININGS).map(([name, training]) => [
      `${name} ends cleanly at Ctrl-C and on a full disk, and resumes to the same bytes`,
      (check: TestContext) => checkEndings(check, training),
    ]),
  ),

  async 'a full disk for temporary files ends a training cleanly'(check) {
    const site = new Site(check);
    mountDisk(check, site.temporary, PAGE_BYTES);
    const [text, model] = [data('hansards', 'train.en'), join(site.output, 'model')];
    const run = site.train('lm', 'train', text, '-o', model, '--memory', '100M');
    await assertCleanEnd(site, run, /set by TMPDIR\): the disk is full/);
  },

  async "a full disk for Temporal's database ends a training cleanly"(check) {
    const site = new Site(check);
    mountDisk(check, site.checkpoints, ROOMY);
    const lead = site.lead(...ALIGN);
    await lead.says(/waiting for a node to join/);
    assert.throws(() => {
      writeFileSync(join(site.checkpoints, 'filler'), Buffer.alloc(ROOMY));
    }, /ENOSPC/);
    await assertCleanEnd(site, lead, /set by --checkpoints\): the disk is full/);
  },

  async 'a trial cluster leaves no file and no process after Ctrl-C'(check) {
    const site = new Site(check);
    const lead = site.start([...ALIGN, '--trial-cluster', '2'], { detached: true });
    // With nobody reading its links, which are more than a pipe holds, it cannot finish first.
    lead.process.stdout?.pause();
    await lead.says(/joined[^]*joined/);
    await until(
      () => filesIn(site.checkpoints).some((file) => /\/[\da-f]{64}$/.test(file)),
      () => 'a shard in a cache',
    );
    lead.pressCtrlC();
    lead.process.stdout?.resume();
    // The nodes share its standard error, so it ends only when they have.
    await assertCleanEnd(site, lead);
    await temporalEnds(lead);
    assert.deepEqual(
      filesIn(site.checkpoints).filter((file) => file.includes('cluster-')),
      [],
    );
  },
};
