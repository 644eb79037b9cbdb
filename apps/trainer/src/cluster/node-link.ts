import { status, type ServerDuplexStream } from '@grpc/grpc-js';
import type {
  Assignment,
  Hello,
  JoinRequest,
  JoinResponse,
  Report,
} from '@noisy-channel/rpc/cluster';
import { checksumOf, HEARTBEAT_MS } from './wire.js';

export type JoinCall = ServerDuplexStream<JoinRequest, JoinResponse>;

/** After this many heartbeats have failed to come, a node is taken for lost. */
const MOST_MISSED = 12;

interface Pending {
  missed: number;
  heartbeat: () => void;
  resolve: (report: Report) => void;
  reject: (error: Error) => void;
}

/** The coordinator's end of one node's `Join` call. */
export class NodeLink {
  readonly name: string;
  readonly threads: number;
  private readonly ending: AbortController = new AbortController();
  private readonly pending: Map<number, Pending> = new Map();
  private readonly watch: NodeJS.Timeout;
  private missed: number = 0;
  private lastId: number = 0;

  constructor(
    private readonly call: JoinCall,
    hello: Hello,
  ) {
    this.name = printable(hello.name);
    this.threads = Math.max(1, hello.threads);
    // Ticks are counted, not seconds: while this process is busy, no node is to blame for silence.
    this.watch = setInterval(() => {
      const missed = [++this.missed, ...[...this.pending.values()].map((each) => ++each.missed)];
      if (Math.max(...missed) > MOST_MISSED) this.end('it stopped answering');
    }, HEARTBEAT_MS);
    call.on('data', (request: JoinRequest) => {
      this.receive(request);
    });
    for (const event of ['cancelled', 'end']) {
      call.on(event, () => {
        this.end('its connection closed');
      });
    }
    call.write({ assignment: undefined, checksum: 0 });
  }

  /** Aborted when the node is gone, with the reason in words. */
  get signal(): AbortSignal {
    return this.ending.signal;
  }

  /** Fails if the node goes before it has reported. */
  assign(work: Omit<Assignment, 'id'>, heartbeat: () => void): Promise<Report> {
    return new Promise((resolve, reject) => {
      if (this.signal.aborted) throw new Error(`${this.name} has left`);
      const assignment = { ...work, id: ++this.lastId };
      this.pending.set(assignment.id, { missed: 0, heartbeat, resolve, reject });
      this.call.write({ assignment, checksum: checksumOf(assignment) });
    });
  }

  /** Sends the node away. It may join again. */
  end(reason: string, code: status = status.ABORTED): void {
    if (this.signal.aborted) return;
    clearInterval(this.watch);
    this.ending.abort(reason);
    for (const { reject } of this.pending.values())
      reject(new Error(`${this.name} left: ${reason}`));
    this.pending.clear();
    this.call.emit('error', { code, details: reason });
  }

  private receive({ heartbeat, report }: JoinRequest): void {
    this.missed = 0;
    for (const id of heartbeat?.assignments ?? []) {
      const pending = this.pending.get(id);
      if (!pending) continue;
      pending.missed = 0;
      pending.heartbeat();
    }
    if (!report) return;
    this.pending.get(report.assignment)?.resolve(report);
    this.pending.delete(report.assignment);
  }
}

/** Another machine's words, fit for one line of a terminal. */
export function printable(text: string): string {
  return text.replace(/\p{Cc}+/gu, ' ').slice(0, 500);
}
