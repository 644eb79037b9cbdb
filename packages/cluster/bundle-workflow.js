// Bundles the workflow for Temporal's sandbox at build time, which spares every run a webpack start.
import { statSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';

const BUNDLE = 'dist/workflow-bundle.cjs';
const SOURCES = ['dist/workflow.js', 'dist/contract.js', 'package.json'];

const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (SOURCES.some((source) => changedAt(source) >= changedAt(BUNDLE))) {
  const { bundleWorkflowCode, DefaultLogger } = await import('@temporalio/worker');
  const { code } = await bundleWorkflowCode({
    workflowsPath: resolve(SOURCES[0]),
    logger: new DefaultLogger('WARN'),
  });
  writeFileSync(BUNDLE, code);
}
