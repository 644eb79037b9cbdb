import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import type { AlignmentScore } from '@noisy-channel/metrics';
import { data, noisy, scratch } from './harness.js';

const TRAINING_PAIRS = 10_000;
const [MODEL, LINKS] = ['hansards.align', 'hansards.links'].map(scratch);

/** Those of fast_align for `diagonal`, and of GIZA++ for the other classic models. */
const MOST_AER = { ibm1: 25.5, diagonal: 20.8, hmm: 16.4, ibm3: 17.8, joint: 6 };

function writeText(): string[] {
  return ['fr', 'en'].map((side) => {
    const [judged, dev, training] = ['test', 'dev', 'train'].map((set) =>
      readFileSync(data(`hansards/${set}.${side}`), 'utf8'),
    );
    const path = scratch(`hansards.${side}`);
    writeFileSync(path, judged + dev + training.split('\n', TRAINING_PAIRS).join('\n'));
    return path;
  });
}

for (const [model, most] of Object.entries(MOST_AER)) {
  void test(`on 10,000 Hansards pairs, ${model} has an AER of at most ${most}, and repeats its links`, () => {
    const text = writeText();
    const links = noisy('align', 'train', ...text, '--model', model, '-o', MODEL);
    writeFileSync(LINKS, links);
    const printed = noisy('eval', 'aer', data('hansards/test.gold'), LINKS, '--head', '--json');
    const { aer, recall } = JSON.parse(printed) as AlignmentScore;
    assert.ok(aer <= most, `AER ${aer}`);
    if (model === 'joint') assert.ok(recall >= 92, `recall ${recall}`);
    assert.ok(noisy('align', 'apply', MODEL, ...text) === links, 'align apply gave other links');
  });
}
