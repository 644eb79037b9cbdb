// Bundles the workflow for Temporal's sandbox at build time, which spares every run a webpack start.
import { writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { bundleWorkflowCode, DefaultLogger } from '@temporalio/worker';

const { code } = await bundleWorkflowCode({
  workflowsPath: resolve('dist/workflow.js'),
  logger: new DefaultLogger('WARN'),
});
writeFileSync('dist/workflow-bundle.cjs', code);
