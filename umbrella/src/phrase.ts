export * from '@noisy-channel/phrase';
