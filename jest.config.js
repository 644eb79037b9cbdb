export default {
  roots: ['packages', 'apps', 'tools'],
  testMatch: ['**/src/**/*.test.ts'],
  // The packages are ESM only; swc compiles them and their tests to CommonJS for jest.
  transform: {
    '\\.ts$': ['@swc/jest', { jsc: { target: 'es2023' }, module: { type: 'commonjs' } }],
  },
  moduleNameMapper: {
    '^@noisy-channel/schema/(.+/v\\d+/.+)$': '<rootDir>/packages/schema/src/generated/noisy/$1.ts',
    '^@noisy-channel/([^/]+)$': [
      '<rootDir>/packages/$1/src/index.ts',
      '<rootDir>/apps/$1/src/index.ts',
      '<rootDir>/tools/$1/src/index.ts',
    ],
    '^@noisy-channel/([^/]+)/([^/]+)$': [
      '<rootDir>/packages/$1/src/$2.ts',
      '<rootDir>/apps/$1/src/$2.ts',
    ],
    '^@noisy-channel/([^/]+)/(testing/.+)$': '<rootDir>/packages/$1/src/$2.ts',
    '^(\\.\\.?/.*)\\.js$': ['$1.ts', '$1.js'],
  },
  // Without this, every use of Math goes through the sandbox's slow global look-up.
  sandboxInjectedGlobals: ['Math'],
  setupFiles: ['<rootDir>/jest.setup.cjs'],
  maxWorkers: '100%',
  testTimeout: 120_000,
};
