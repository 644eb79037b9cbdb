import type { ClientDuplexStream, StatusObject } from '@grpc/grpc-js';
import { NoisyError } from '@noisy-channel/core';
import type {
  Assignment,
  CoordinatorServiceClient,
  Hello,
  JoinRequest,
  JoinResponse,
  Report,
} from '@noisy-channel/rpc/cluster';
import { BatchMapper, type Workshop } from './batch-mapper.js';
import { Transfers, Unwanted } from './transfers.js';
import { checksumOf, HEARTBEAT_MS } from './wire.js';

/** A node's end of one `Join` call. */
export class Session {
  joined: boolean = false;
  /** Whether an assignment went wrong in a way that may be this node's own. */
  faulted: boolean = false;
  /** How the call ended. */
  readonly ended: Promise<StatusObject>;
  private readonly call: ClientDuplexStream<JoinRequest, JoinResponse>;
  private readonly ending: AbortController = new AbortController();
  private readonly running: Set<number> = new Set();
  private readonly mapper: BatchMapper;
  private reportedUsage: NodeJS.CpuUsage = process.cpuUsage();

  constructor(
    client: CoordinatorServiceClient,
    hello: Hello,
    workshop: Workshop,
    onJoin: () => void,
  ) {
    this.mapper = new BatchMapper(workshop, new Transfers(client, this.ending.signal));
    const call = (this.call = client.join());
    const heart = setInterval(() => {
      if (this.joined) call.write({ heartbeat: { assignments: [...this.running] } });
    }, HEARTBEAT_MS);
    call.on('data', ({ assignment, checksum }: JoinResponse) => {
      if (!this.joined) onJoin();
      this.joined = true;
      if (!assignment) return;
      if (checksum === checksumOf(assignment)) void this.perform(assignment);
      else this.leave();
    });
    // The status that follows says the same.
    call.on('error', () => undefined);
    this.ended = new Promise((resolve) => {
      call.on('status', (status: StatusObject) => {
        clearInterval(heart);
        this.ending.abort();
        resolve(status);
      });
    });
    call.write({ hello });
  }

  leave(): void {
    this.call.cancel();
  }

  private async perform(assignment: Assignment): Promise<void> {
    this.running.add(assignment.id);
    const outcome = await this.mapper.map(assignment).then(() => SUCCESS, describeFailure);
    this.running.delete(assignment.id);
    if (this.ending.signal.aborted) return;
    this.faulted ||= outcome.problem !== '' && outcome.code === '';
    const { user, system } = process.cpuUsage(this.reportedUsage);
    this.reportedUsage = process.cpuUsage();
    this.call.write({
      report: { assignment: assignment.id, ...outcome, cpuSeconds: (user + system) / 1e6 },
    });
  }
}

const SUCCESS = { problem: '', code: '' };

function describeFailure(error: unknown): Pick<Report, 'problem' | 'code'> {
  if (error instanceof Unwanted) return SUCCESS;
  const final = error instanceof NoisyError && error.code !== 'system';
  const { details, message } = error as Partial<Error & StatusObject>;
  return { problem: details || message || 'an unknown error', code: final ? error.code : '' };
}
