export * from './generated/noisy/cluster/v1/cluster.js';
