import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { NoisyError, type ErrorCode } from '@noisy-channel/core';
import { ApplicationFailure, Context } from '@temporalio/activity';
import { WorkflowFailedError, type Client } from '@temporalio/client';
import {
  DefaultLogger,
  NativeConnection,
  Runtime,
  Worker,
  type WorkerOptions,
} from '@temporalio/worker';
import { NOT_OFFERED, OFFER, type Activities, type Batch, type Range } from './contract.js';
import {
  createClient,
  existingDeployment,
  localDeployment,
  type Deployment,
} from './deployment.js';
import { taskQueueIn } from './folder.js';
import { LocalServer } from './local-server.js';
import { describe, isRefusal } from './temporal-errors.js';
import type { mapRound } from './workflow.js';

export interface SchedulerOptions {
  /** Holds what lets a later run take up this one's workflows, such as the server's database. */
  folder: string;
  /** A running Temporal server. Without one, `temporal` is started from PATH. */
  server?: { address: string; needsTls: boolean };
  onStatus: (message: string) => void;
  /** Hears that `temporal` was found and is starting, which takes it a second or two. */
  onLaunch?: () => void;
}

/** What one node can do at once. */
export interface Slots {
  name: string;
  count: number;
  /** A {@link NoisyError} fails the round. After any other, Temporal gives the batch out again. */
  perform(batch: Batch, heartbeat: () => void): Promise<void>;
  /** Aborted when the node is gone. */
  signal: AbortSignal;
}

/** A round that no coordinator comes back for ends by itself. */
const ABANDONED_AFTER = '14 days';

const RETRY_PAUSE_MS = 500;
const FAREWELL_MS = 2000;
const FINAL = 'NoisyError';

let runtime: Runtime | undefined;

/** Leaves to Temporal which node does which batch, and when to try again. */
export class Scheduler {
  private readonly client: Client;
  private readonly closing: AbortController = new AbortController();
  private readonly workers: Set<Promise<void>> = new Set();
  private readonly offered: Set<string> = new Set();
  /** Rounds whose workflows would stay open if nothing ended them. */
  private readonly unfinished: Set<string> = new Set();
  private reachable: boolean = true;

  private constructor(
    private readonly deployment: Deployment,
    private readonly taskQueue: string,
    private readonly onStatus: (message: string) => void,
    private readonly localServer: LocalServer,
  ) {
    // Left alone, the SDK would log to standard error and make Ctrl-C wait for its workers.
    runtime ??= Runtime.install({
      logger: new DefaultLogger('ERROR', () => undefined),
      telemetryOptions: { logging: { filter: { core: 'ERROR', other: 'ERROR' }, forward: {} } },
      shutdownSignals: [],
      workerHeartbeatInterval: 0,
    });
    this.client = createClient(deployment);
  }

  static async start({ folder, server, onStatus, onLaunch }: SchedulerOptions): Promise<Scheduler> {
    const taskQueue = taskQueueIn(folder);
    const local = new LocalServer(folder, onStatus, onLaunch);
    const deployment = server
      ? existingDeployment(server.address, server.needsTls)
      : localDeployment(await local.start());
    const scheduler = new Scheduler(deployment, taskQueue, onStatus, local);
    if (server) await scheduler.introduce();
    const codePath = fileURLToPath(new URL('../dist/workflow-bundle.cjs', import.meta.url));
    scheduler.addWorker(scheduler.closing.signal, {
      workflowBundle: { codePath },
      maxCachedWorkflows: 16,
      // How long a workflow waits for a coordinator that was killed.
      stickyQueueScheduleToStartTimeout: '2 seconds',
    });
    return scheduler;
  }

  /** Polls Temporal on a node's behalf until the node is gone. */
  addSlots(slots: Slots): void {
    const activities: Activities = { mapBatch: (batch) => this.perform(slots, batch) };
    this.addWorker(slots.signal, {
      identity: slots.name,
      activities,
      maxConcurrentActivityTaskExecutions: slots.count,
      maxConcurrentActivityTaskPolls: 2,
      maxHeartbeatThrottleInterval: '2 seconds',
    });
  }

  /** Has the ranges mapped, or joins the workflow that an earlier run began for this round. */
  async runRound(round: string, ranges: Range[]): Promise<void> {
    this.offered.add(round);
    this.unfinished.add(round);
    try {
      await this.persist(async () => {
        const handle = await this.request(() =>
          this.client.workflow.signalWithStart<typeof mapRound>('mapRound', {
            workflowId: this.workflowId(round),
            taskQueue: this.taskQueue,
            args: [round, ranges],
            signal: OFFER,
            workflowExecutionTimeout: ABANDONED_AFTER,
          }),
        );
        await this.request(() => handle.result());
      });
      this.unfinished.delete(round);
    } finally {
      this.offered.delete(round);
    }
  }

  /** The nodes' signals must have been aborted. */
  async close(): Promise<void> {
    this.closing.abort();
    const endings = [...this.unfinished].map((round) =>
      this.client.withDeadline(Date.now() + FAREWELL_MS, () =>
        this.client.workflow.getHandle(this.workflowId(round)).terminate('the training ended'),
      ),
    );
    await Promise.allSettled([...endings, ...this.workers]);
    await this.client.connection.close();
    await this.localServer.stop();
  }

  /** Only a refusal at the start is final: later, a server that is coming up may answer anything. */
  private async introduce(): Promise<void> {
    const { namespace, connection } = this.deployment;
    await this.persist(() =>
      this.client.workflowService.describeNamespace({ namespace }).catch(async (error: unknown) => {
        if (!isRefusal(error)) throw error;
        await this.close();
        throw new NoisyError(
          'bad-option',
          `Temporal at ${connection.address} says: ${describe(error)}`,
        );
      }),
    );
  }

  /** Gives up on closing, and when the server can never answer. */
  private request<T>(call: () => Promise<T>): Promise<T> {
    // The SDK never takes its listeners off a signal, so each call gets its own.
    const signal = AbortSignal.any([this.closing.signal, this.localServer.broken]);
    signal.throwIfAborted();
    return this.client.withAbortSignal(signal, call);
  }

  private workflowId(round: string): string {
    return `${this.taskQueue}/${round}`;
  }

  private async perform(slots: Slots, batch: Batch): Promise<void> {
    if (!this.offered.has(batch.round)) {
      this.unfinished.add(batch.round);
      throw ApplicationFailure.nonRetryable('no coordinator is at this round', NOT_OFFERED);
    }
    const context = Context.current();
    try {
      await slots.perform(batch, () => {
        context.heartbeat();
      });
    } catch (error) {
      if (!(error instanceof NoisyError)) throw error;
      throw ApplicationFailure.nonRetryable(error.message, FINAL, error.code);
    }
  }

  /** Each worker has a connection of its own, as one connection takes one worker for a queue. */
  private addWorker(signal: AbortSignal, options: Omit<WorkerOptions, 'taskQueue'>): void {
    const { namespace } = this.deployment;
    const { taskQueue } = this;
    const running = this.persist(async () => {
      if (signal.aborted) return;
      const connection = await NativeConnection.connect(this.deployment.connection);
      try {
        const worker = await Worker.create({ ...options, connection, namespace, taskQueue });
        await worker.runUntil(aborted(signal));
      } finally {
        await connection.close();
      }
    })
      // It fails only by being closed, or for a reason that the round reports.
      .catch(() => undefined)
      .finally(() => this.workers.delete(running));
    this.workers.add(running);
  }

  /** Tries for as long as the server is out of reach. */
  private async persist(attempt: () => Promise<unknown>): Promise<void> {
    const { address } = this.deployment.connection;
    for (;;) {
      try {
        await attempt();
        this.reachable = true;
        return;
      } catch (error) {
        this.localServer.broken.throwIfAborted();
        if (error instanceof WorkflowFailedError) throw roundFailure(error);
        if (error instanceof NoisyError || this.closing.signal.aborted) throw error;
        if (this.reachable) this.onStatus(`waiting for Temporal at ${address}: ${describe(error)}`);
        this.reachable = false;
        await sleep(RETRY_PAUSE_MS);
      }
    }
  }
}

function roundFailure(error: WorkflowFailedError): NoisyError {
  const cause = error.cause?.cause;
  if (cause instanceof ApplicationFailure && cause.type === FINAL) {
    return new NoisyError(cause.details?.[0] as ErrorCode, cause.message);
  }
  return new NoisyError('system', `Temporal ended the round: ${describe(error)}`, { cause: error });
}

function aborted(signal: AbortSignal): Promise<unknown> {
  return new Promise((resolve) => {
    if (signal.aborted) resolve(undefined);
    signal.addEventListener('abort', resolve, { once: true });
  });
}
