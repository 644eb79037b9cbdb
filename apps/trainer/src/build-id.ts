import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, sep } from 'node:path';
import { fileURLToPath } from 'node:url';

interface Manifest {
  name: string;
  version: string;
  dependencies?: Record<string, string>;
}

const DIGITS = 12;

let known: string | undefined;

/**
 * Names the code that trains. Two builds of one release may differ, and so may the last bits of two
 * major versions of Node, so results are only ever mixed between processes with the same name.
 */
export function buildId(): string {
  if (known !== undefined) return known;
  const root = fileURLToPath(new URL('..', import.meta.url));
  const hash = createHash('sha256');
  for (const folder of ownPackages(root).values()) {
    const files = readdirSync(join(folder, 'dist'), { recursive: true, encoding: 'utf8' });
    const code = files
      .map((file) => file.replaceAll(sep, '/'))
      .filter((file) => /\.(js|wasm)$/.test(file));
    for (const file of code.sort()) hash.update(readFileSync(join(folder, 'dist', file)));
  }
  const [build, node] = [hash.digest('hex').slice(0, DIGITS), parseInt(process.versions.node)];
  return (known = `${manifestIn(root).version} (build ${build}, Node ${node})`);
}

/** The folders of a package and of all the project's packages that it depends on, by name. */
function ownPackages(folder: string, found = new Map<string, string>()): Map<string, string> {
  const { name, dependencies = {} } = manifestIn(folder);
  found.set(name, folder);
  const require = createRequire(join(folder, 'package.json'));
  for (const other of Object.keys(dependencies)) {
    if (!other.startsWith('@noisy-channel/') || found.has(other)) continue;
    ownPackages(dirname(dirname(require.resolve(other))), found);
  }
  return found;
}

function manifestIn(folder: string): Manifest {
  return JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')) as Manifest;
}
