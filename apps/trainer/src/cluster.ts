export { createClusterRunner, type ClusterRunnerOptions } from './cluster/cluster-runner.js';
export { runNode, type NodeOptions } from './cluster/node.js';
