import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { NOISY, startServer } from '@noisy-channel/launch';
import { bleu, corpusScore } from '@noisy-channel/metrics';
import { DecoderClient } from '@noisy-channel/rpc';
import { compilerMessages } from './compiler-messages.js';

const HOLD_OUT_EVERY = 20;
const SHOWN = 8;

const pairs = compilerMessages(process.argv.at(2) ?? 'de');
const heldOut = pairs.filter((_, index) => index % HOLD_OUT_EVERY === 0);
const heldOutSources = new Set(heldOut.map(([source]) => source));
const training = pairs.filter(([source]) => !heldOutSources.has(source));

function train(folder: string): string {
  const files = ['source.txt', 'english.txt'].map((name) => join(folder, name));
  files.forEach((file, side) => {
    writeFileSync(file, training.map((pair) => `${pair[side]}\n`).join(''));
  });
  const system = join(folder, 'messages.noisy');
  console.log(`Training on ${training.length} of the TypeScript compiler's translated messages.`);
  execFileSync(process.execPath, [NOISY, 'mt', 'train', ...files, '-o', system], {
    stdio: 'inherit',
  });
  return system;
}

async function translateHeldOut(system: string): Promise<string[]> {
  const server = await startServer([system]);
  const client = new DecoderClient(server.address);
  console.log(
    `Translating ${heldOut.length} held-out messages through gRPC at ${server.address}.\n`,
  );
  try {
    const texts: string[] = [];
    for await (const { translations } of client.translateStream(
      heldOut.map(([text]) => ({ text })),
    ))
      texts.push(translations[0].text);
    return texts;
  } finally {
    client.close();
    await server.stop();
  }
}

const folder = mkdtempSync(join(tmpdir(), 'noisy-demo-'));
try {
  const translations = await translateHeldOut(train(folder));
  for (let shown = 0; shown < SHOWN; shown++) {
    const index = Math.floor(((shown + 0.5) * heldOut.length) / SHOWN);
    const [source, reference] = heldOut[index];
    console.log(
      `source     ${source}\nours       ${translations[index]}\nreference  ${reference}\n`,
    );
  }
  const references = heldOut.map(([, english]) => english);
  console.log(
    `BLEU on all ${heldOut.length}: ${corpusScore(bleu(), translations, references).toFixed(2)}`,
  );
} finally {
  rmSync(folder, { recursive: true });
}
