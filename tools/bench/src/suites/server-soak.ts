import { readFileSync, renameSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client, credentials, status, type ServiceError } from '@grpc/grpc-js';
import { Random } from '@noisy-channel/core';
import type { DecoderClient } from '@noisy-channel/rpc';
import type { Bench } from '../bench.js';
import {
  millisecondsFor,
  multi30kSystem,
  quantile,
  residentMegabytes,
  withServer,
} from '../serving.js';

const MINUTES = 5;
const SWAP_MILLISECONDS = 5000;

/** A wide search, so that twice the capacity is a rate that one client process can offer. */
const BEAM = 3000;

/** What became of one kind of request: its answer was `right` or `wrong`, or a status' name. */
type Tally = Map<string, number>;

/** Five minutes at twice the capacity, with bad requests and with good and damaged model swaps. */
export async function soak(bench: Bench): Promise<void> {
  const { system, lines } = multi30kSystem(bench);
  const model = readFileSync(system);
  await withServer([system, '--threads', String(bench.threads)], async (client, server) => {
    const load = new MixedLoad(client, server.address, lines);
    await load.measureCapacity();
    const capacity = await load.measureCapacity();
    let swaps = 0;
    const swapping = setInterval(() => {
      renameSync(bench.write('next', ++swaps % 3 === 0 ? model.subarray(0, -9) : model), system);
    }, SWAP_MILLISECONDS);
    const rows: string[][] = [];
    for (let minute = 1; minute <= MINUTES; minute++) {
      const times = await load.offer(2 * capacity, 60);
      const latencies = [0.5, 0.99].map((share) => quantile(times, share).toFixed(0));
      rows.push([
        String(minute),
        String(times.length),
        ...latencies,
        residentMegabytes(server).toFixed(0),
      ]);
    }
    clearInterval(swapping);
    load.close();
    const [{ revision }] = (await client.listModels()).models;
    const title = `Twice a capacity of ${capacity.toFixed(0)} requests/s; ${revision - 1} of ${swaps} swaps loaded`;
    bench.table(title, ['Minute', 'Answered', 'Median ms', 'p99 ms', 'Server MB'], rows);
    bench.table(
      'Outcomes',
      ['Request: outcome', 'Count'],
      [...load.tally].sort().map(([name, count]) => [name, String(count)]),
    );
  });
}

class MixedLoad {
  readonly tally: Tally = new Map();
  private readonly expected: Map<string, string> = new Map();
  private readonly random: Random = new Random(1);
  private readonly untyped: Client;

  constructor(
    private readonly client: DecoderClient,
    address: string,
    private readonly lines: readonly string[],
  ) {
    this.untyped = new Client(address, credentials.createInsecure());
  }

  /** Requests a second with the queue never empty. It also records the right answers. */
  async measureCapacity(): Promise<number> {
    const waiting = [...this.lines];
    const ask = async (): Promise<void> => {
      for (let text; (text = waiting.pop()) !== undefined;)
        this.expected.set(text, await this.translate(text));
    };
    return (
      (1000 * this.lines.length) /
      (await millisecondsFor(() => Promise.all(Array.from({ length: 16 }, ask))))
    );
  }

  /** Sends at a fixed rate whatever the answers, and gives the times of the accepted requests. */
  async offer(rate: number, seconds: number): Promise<number[]> {
    const times: number[] = [];
    const calls: Promise<void>[] = [];
    for (const started = performance.now(); calls.length < rate * seconds;) {
      await sleep(2);
      while (calls.length < (rate * (performance.now() - started)) / 1000)
        calls.push(this.sendOne(times));
    }
    await Promise.all(calls);
    return times;
  }

  close(): void {
    this.untyped.close();
  }

  private async sendOne(times: number[]): Promise<void> {
    const text = this.lines[this.random.below(this.lines.length)];
    const senders = {
      oversized: () => this.translate('x'.repeat(300_000)),
      malformed: () => this.sendGarbage(),
      cancelled: () => this.translate(text, AbortSignal.timeout(this.random.below(50))),
      ordinary: () => this.translate(text),
    };
    const draw = this.random.below(100);
    const kind =
      draw < 1 ? 'oversized' : draw < 3 ? 'malformed' : draw < 8 ? 'cancelled' : 'ordinary';
    const started = performance.now();
    const outcome = await senders[kind]().then(
      (answer) => (answer === this.expected.get(text) ? 'right' : 'wrong'),
      (error: unknown) => status[(error as ServiceError).code],
    );
    if (outcome === 'right') times.push(performance.now() - started);
    this.tally.set(`${kind}: ${outcome}`, (this.tally.get(`${kind}: ${outcome}`) ?? 0) + 1);
  }

  private async translate(text: string, signal?: AbortSignal): Promise<string> {
    return (await this.client.translate({ text, beam: BEAM }, { signal })).translations[0].text;
  }

  private sendGarbage(): Promise<string> {
    const path = '/noisy.decoder.v1.DecoderService/Translate';
    return new Promise((resolve, reject) => {
      this.untyped.makeUnaryRequest(
        path,
        (bytes) => bytes,
        String,
        Buffer.from([0x12, 0xff, 0xff]),
        (error, answer) => {
          if (error) reject(error);
          else resolve(answer ?? '');
        },
      );
    });
  }
}
