export * from '@noisy-channel/trainer';
