export * from '@noisy-channel/metrics';
