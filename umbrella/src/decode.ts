export * from '@noisy-channel/decode';
