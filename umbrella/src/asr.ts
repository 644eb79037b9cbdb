export * from '@noisy-channel/asr';
