export * from '@noisy-channel/corpus';
