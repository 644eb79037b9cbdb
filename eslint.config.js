import js from '@eslint/js';
import nx from '@nx/eslint-plugin';
import { defineConfig } from 'eslint/config';
import tseslint from 'typescript-eslint';

// Imports point one way: a package may use only the layers before its own.
const LAYERS = [
  ['core'],
  ['schema'],
  ['corpus', 'metrics'],
  ['lm'],
  ['decode'],
  ['align', 'order'],
  ['phrase'],
  ['asr'],
  ['trainer', 'decoder'],
  ['cli'],
  ['launch'],
  ['tool'],
];
// These know no algorithm, and only the apps and tools may use them.
const TRANSPORTS = ['rpc', 'cluster'];
const FIRST_APP_LAYER = LAYERS.findIndex((layer) => layer.includes('trainer'));

const constraint = (name, allowed) => ({
  sourceTag: `layer:${name}`,
  onlyDependOnLibsWithTags: allowed.map((other) => `layer:${other}`),
});
const depConstraints = [
  ...LAYERS.flatMap((layer, index) => {
    const below = LAYERS.slice(0, index).flat();
    const allowed = index >= FIRST_APP_LAYER ? [...below, ...TRANSPORTS] : below;
    return layer.map((name) => constraint(name, allowed));
  }),
  ...TRANSPORTS.map((name) => constraint(name, ['core'])),
];

const TESTS = ['**/*.test.ts', '**/testing/**'];

export default defineConfig(
  { ignores: ['**/dist/', '**/generated/', '.nx/'] },
  js.configs.recommended,
  {
    files: ['**/*.cjs'],
    languageOptions: { sourceType: 'commonjs' },
  },
  {
    files: ['**/*.ts'],
    extends: [tseslint.configs.strict],
    plugins: { '@nx': nx },
    rules: {
      '@nx/enforce-module-boundaries': [
        'error',
        { depConstraints, checkDynamicDependenciesExceptions: ['@noisy-channel/.*'] },
      ],
      eqeqeq: 'error',
    },
  },
  {
    files: ['**/src/**/*.ts'],
    ignores: TESTS,
    extends: [tseslint.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-unnecessary-type-annotations': 'off',
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/no-unnecessary-condition': [
        'error',
        { allowConstantLoopConditions: true },
      ],
      'max-lines': ['error', { max: 400, skipBlankLines: true, skipComments: true }],
    },
  },
  {
    // An algorithm package is a plain library: no threads, gRPC, process or terminal.
    files: ['packages/*/src/**/*.ts'],
    ignores: [...TESTS, ...TRANSPORTS.map((name) => `packages/${name}/**`)],
    rules: {
      'no-restricted-globals': ['error', 'process', 'console'],
      'no-restricted-imports': [
        'error',
        {
          paths: ['node:process', 'node:worker_threads', 'node:child_process', 'piscina'],
          patterns: ['@grpc/*'],
        },
      ],
    },
  },
);
