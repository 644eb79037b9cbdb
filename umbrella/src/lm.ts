export * from '@noisy-channel/lm';
