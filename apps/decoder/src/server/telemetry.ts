import { status } from '@grpc/grpc-js';
import { NoisyError } from '@noisy-channel/core';
import { pino, type DestinationStream, type Logger } from 'pino';
import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from 'prom-client';
import type { CallError } from './call-error.js';

export interface CallRecord {
  method: string;
  /** The name of a loaded model, never the one that the client wrote. */
  model: string;
  seconds: number;
  error?: CallError;
}

/** The server's log and metrics. Nothing that a client sent gets into either. */
export class Telemetry {
  readonly registry: Registry = new Registry();
  readonly log: Logger;

  readonly batches: Gauge = new Gauge({
    name: 'noisy_requests_in_progress',
    help: 'Requests, or batches of a stream, that are running or waiting.',
    registers: [this.registry],
  });

  readonly streams: Gauge = new Gauge({
    name: 'noisy_open_streams',
    help: 'Streaming calls that are open.',
    registers: [this.registry],
  });

  private readonly calls: Counter = new Counter({
    name: 'noisy_calls_total',
    help: 'Finished calls.',
    labelNames: ['method', 'model', 'status'],
    registers: [this.registry],
  });

  private readonly durations: Histogram = new Histogram({
    name: 'noisy_call_duration_seconds',
    help: 'How long successful calls took, waiting included.',
    labelNames: ['method', 'model'],
    buckets: [0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30],
    registers: [this.registry],
  });

  private readonly loads: Counter = new Counter({
    name: 'noisy_model_loads_total',
    help: 'Attempts to load or replace a model.',
    labelNames: ['model', 'result'],
    registers: [this.registry],
  });

  constructor(level: string, destination: DestinationStream) {
    const formatters = { level: (label: string): object => ({ level: label }) };
    this.log = pino(
      { level, base: null, formatters, timestamp: pino.stdTimeFunctions.isoTime },
      destination,
    );
  }

  /** Adds the process's own metrics, whose sampling is not worth it unless someone reads them. */
  watchProcess(): void {
    collectDefaultMetrics({ register: this.registry });
  }

  callEnded({ method, model, seconds, error }: CallRecord): void {
    const labels = { method, model, status: status[error?.code ?? status.OK] };
    this.calls.inc(labels);
    if (!error) this.durations.observe({ method, model }, seconds);
    const entry = { ...labels, milliseconds: Math.round(seconds * 1e4) / 10 };
    if (error?.cause) this.log.error({ ...entry, ...whereabouts(error.cause) }, 'call');
    else this.log.info(entry, 'call');
  }

  modelLoaded(model: string, revision: number): void {
    this.loads.inc({ model, result: 'loaded' });
    this.log.info({ model, revision }, 'model loaded');
  }

  modelRefused(model: string, error: unknown): void {
    this.loads.inc({ model, result: 'refused' });
    const cause = error instanceof NoisyError ? { cause: error.message } : whereabouts(error);
    this.log.error({ model, ...cause }, 'replacement refused; the old model is still served');
  }
}

/** An error's type and stack without its message, which could quote a request. */
function whereabouts(error: unknown): object {
  const { name, message, stack = '' } = error as Error;
  const frames = stack.slice(stack.indexOf(message) + message.length).split('\n');
  return {
    error: name,
    stack: frames.map((line) => line.trim()).filter((line) => line.startsWith('at ')),
  };
}
