export * from '@noisy-channel/align';
