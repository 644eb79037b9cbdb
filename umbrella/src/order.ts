export * from '@noisy-channel/order';
