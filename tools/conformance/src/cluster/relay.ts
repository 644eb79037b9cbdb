import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';
import type { TestContext } from 'node:test';
import { until } from './program.js';

type Direction = 'up' | 'down';

const PREFACE_BYTES = 24;
const FRAME_HEADER_BYTES = 9;
const FULL_FRAME_BYTES = 2 ** 14;

/**
 * The wire between a node and its coordinator. Holding the node's results back stops the training
 * at a known point in mid-round, so that no failure depends on lucky timing.
 */
export class Relay {
  address: string = '';
  readonly bytes: Record<Direction, number> = { up: 0, down: 0 };
  /** After how many bytes to flip one bit of data, once. It works only without TLS. */
  damageAfter: Partial<Record<Direction, number>> | undefined;
  private holds: (() => boolean) | undefined;
  private readonly held: Set<Socket> = new Set();

  static async start(check: TestContext, coordinator: string): Promise<Relay> {
    const [host, port] = coordinator.split(':');
    const relay = new Relay();
    const server = createServer({ noDelay: true }, (node) => {
      const far = connect({ host, port: Number(port), noDelay: true });
      relay.forward(node, far, 'up');
      relay.forward(far, node, 'down');
      node.unref();
      far.unref();
    });
    await once(server.listen(0, host), 'listening');
    check.after(() => server.close());
    relay.address = `${host}:${(server.address() as AddressInfo).port}`;
    return relay;
  }

  /** Stops passing the node's bytes on once the condition is true, and resolves then. */
  holdWhen(condition: () => boolean): Promise<void> {
    this.holds = condition;
    return until(
      () => this.held.size > 0,
      () => `the moment to hold a node, which has sent ${this.bytes.up} bytes`,
    );
  }

  release(): void {
    this.holds = undefined;
    for (const socket of this.held) socket.resume();
    this.held.clear();
  }

  private forward(from: Socket, to: Socket, direction: Direction): void {
    const frames = new FrameWalker(direction === 'up' ? PREFACE_BYTES : 0);
    from.on('data', (chunk: Buffer) => {
      this.bytes[direction] += chunk.length;
      if (this.damageAfter) {
        const middle = frames.middleOfFullFrame(chunk);
        if (
          middle !== undefined &&
          this.bytes[direction] >= (this.damageAfter[direction] ?? Infinity)
        ) {
          chunk[middle] ^= 1;
          this.damageAfter[direction] = undefined;
        }
      }
      to.write(chunk);
      if (direction === 'up' && this.holds?.()) this.held.add(from.pause());
    });
    from.on('error', () => undefined).on('close', () => to.end());
  }
}

/** Follows HTTP/2's frames, so that the damage is of the kind that only a checksum can notice. */
class FrameWalker {
  private header: number[] = [];
  private size: number = 0;

  constructor(private left: number) {}

  middleOfFullFrame(chunk: Buffer): number | undefined {
    let found: number | undefined;
    for (let at = 0; at < chunk.length; at++) {
      if (this.left > 0) {
        if (this.left-- === FULL_FRAME_BYTES / 2 && this.size === FULL_FRAME_BYTES) found = at;
      } else if (this.header.push(chunk[at]) === FRAME_HEADER_BYTES) {
        this.left = this.size = Buffer.from(this.header).readUIntBE(0, 3);
        this.header = [];
      }
    }
    return found;
  }
}
