export * from '@noisy-channel/rpc';
