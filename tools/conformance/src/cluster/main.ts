// The cluster checks. They need `temporal`, `openssl` and iproute2, and run in a network namespace
// of their own, where no other program can take a port and no link that they cut is a real one.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { networkInterfaces } from 'node:os';

assert.deepEqual(networkInterfaces(), {}, 'Start these checks with `npm run conformance:cluster`.');
execFileSync('ip', ['link', 'set', 'lo', 'up']);

await import('./models.js');
await import('./failures.js');
await import('./scheduling.js');
