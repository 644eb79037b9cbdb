// Node spends about a millisecond on each module that it loads, in every thread, so each package
// ships as a few bundles of its own code. `tsc` checks the types and writes the declarations.
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { isAbsolute, join, relative, sep } from 'node:path';
import { build } from 'rolldown';

/** Scripts that are started by their path, and so are not among a package's exports. */
const STARTED = {
  'packages/cluster': ['keeper', 'workflow'],
  'apps/cli': ['main'],
  'apps/decoder': ['worker'],
  'apps/trainer': ['worker'],
};

/** Two classes of this are needed, and loading it takes 18 modules, so they go into the bundle. */
const WIRE = '@bufbuild/protobuf/wire';

const filesIn = (folder) =>
  readdirSync(folder, { recursive: true }).map((file) => file.replaceAll(sep, '/'));

/** The sources behind a package's exports, as names without an extension. */
function exportedModules(root) {
  const { exports = {} } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  const patterns = Object.values(exports).map(
    (target) => new RegExp(`^${target.default.replace('*', '.*')}$`),
  );
  return filesIn(join(root, 'src'))
    .filter((file) => file.endsWith('.ts'))
    .map((file) => file.slice(0, -'.ts'.length))
    .filter((name) => patterns.some((pattern) => pattern.test(`./dist/${name}.js`)));
}

function bundlesOf(root) {
  const names = [...exportedModules(root), ...(STARTED[root] ?? [])];
  const dir = join(root, 'dist');
  return {
    input: Object.fromEntries(names.map((name) => [name, join(root, `src/${name}.ts`)])),
    platform: 'node',
    external: (id) => !id.startsWith('.') && !isAbsolute(id) && !id.startsWith(root) && id !== WIRE,
    resolve: { extensionAlias: { '.js': ['.ts'] } },
    preserveEntrySignatures: 'strict',
    output: {
      dir,
      chunkFileNames: '[name].chunk.js',
      comments: false,
      postBanner: ({ moduleIds }) =>
        moduleIds.some((id) => id.includes('@bufbuild'))
          ? '// Includes parts of @bufbuild/protobuf, by Buf Technologies and Google: Apache-2.0 and BSD-3-Clause.'
          : '',
    },
    plugins: [
      {
        name: 'noisy-channel',
        buildStart() {
          for (const file of readdirSync(dir)) {
            if (file.endsWith('.chunk.js')) rmSync(join(dir, file));
          }
        },
        // Modules find their assets from their place in src, in a bundle as in the tests.
        transform(code, id) {
          const source = JSON.stringify(relative(dir, id).replaceAll(sep, '/'));
          return code.replaceAll('import.meta.url', `new URL(${source}, import.meta.url)`);
        },
      },
    ],
  };
}

for (const group of ['packages', 'apps']) {
  for (const name of readdirSync(group)) await build(bundlesOf(`${group}/${name}`));
}
