// The cluster checks. They need `temporal`, `openssl` and iproute2, and run in namespaces of their
// own, where no other program can take a port, and no link that they cut or disk that they fill is real.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { networkInterfaces } from 'node:os';
import { describe, test } from 'node:test';
import { ENDINGS } from './endings.js';
import { FAILURES } from './failures.js';
import { checkModels } from './models.js';
import { checkRetries } from './retries.js';

assert.deepEqual(networkInterfaces(), {}, 'Start these checks with `npm run conformance:cluster`.');
execFileSync('ip', ['link', 'set', 'lo', 'up']);
// Without Temporal, this fails at once, where a check would wait for a server first.
execFileSync('temporal', ['--version']);

// Much of the time goes in waiting for servers to start and for heartbeats to be missed.
void describe('training', { concurrency: 4 }, () => {
  void test('two nodes, with TLS and a token, make the local bytes', checkModels);
  for (const [name, check] of Object.entries(FAILURES))
    void test(`the model is the same after ${name}`, check);
  for (const [name, check] of Object.entries(ENDINGS)) void test(name, check);
  void test('Temporal retries a mishap, and does not retry bad input', checkRetries);
});
