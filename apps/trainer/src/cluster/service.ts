import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import type { Socket } from 'node:net';
import { status, type Server } from '@grpc/grpc-js';
import { byteSize, DamagedData, pack, unpackStream, type Allocate } from '@noisy-channel/core';
import { listen, type Address, type ServerAccess } from '@noisy-channel/rpc';
import {
  CoordinatorServiceService,
  type CoordinatorServiceServer,
  type JoinRequest,
} from '@noisy-channel/rpc/cluster';
import { buildId } from '../build-id.js';
import { NodeLink, printable } from './node-link.js';
import type { Round } from './round.js';
import type { Usage } from './usage.js';
import { CHANNEL_OPTIONS, receiveChunks, sendChunks, type Delivery } from './wire.js';

/** What the service needs of the coordinator. */
export interface ServiceHost {
  readonly rounds: ReadonlyMap<string, Round>;
  readonly usage: Usage;
  readonly allocate: Allocate;
  admit(node: NodeLink): void;
  onStatus(message: string): void;
}

/** How long the nodes get to hear that the training is over. */
const FAREWELL_MS = 500;

const NEW_SOCKETS = 'net.server.socket';

export async function startService(
  host: ServiceHost,
  wanted: Address,
  access: ServerAccess,
): Promise<{ address: Address; stop: () => Promise<void> }> {
  const addService = (server: Server): void => {
    server.addService(CoordinatorServiceService, coordinatorService(host));
  };
  const { server, address } = await listen(wanted, access, addService, CHANNEL_OPTIONS);

  // Even a forced shutdown waits for each peer to hang up, which a node that is cut off never does.
  const sockets = new Set<Socket>();
  const track = (message: unknown): void => {
    const { socket } = message as { socket: Socket };
    if (socket.localPort === address.port)
      sockets.add(socket.on('close', () => sockets.delete(socket)));
  };
  subscribe(NEW_SOCKETS, track);
  const stop = async (): Promise<void> => {
    await new Promise((resolve) => {
      server.tryShutdown(resolve);
      setTimeout(resolve, FAREWELL_MS).unref();
    });
    unsubscribe(NEW_SOCKETS, track);
    server.forceShutdown();
    for (const socket of sockets) socket.destroy();
  };
  return { address, stop };
}

function coordinatorService(host: ServiceHost): CoordinatorServiceServer {
  return {
    join(call) {
      call.once('data', ({ hello }: JoinRequest) => {
        if (hello?.version === buildId()) {
          host.admit(new NodeLink(call, hello));
          return;
        }
        const details =
          `the node is version ${printable(hello?.version ?? 'unknown')}, and the coordinator is ` +
          `${buildId()}. Install the same on both.`;
        host.onStatus(`refused ${printable(hello?.name ?? 'a node')}: ${details}`);
        call.emit('error', { code: status.FAILED_PRECONDITION, details });
      });
    },

    fetch(call) {
      const cancelled = new AbortController();
      call.on('cancelled', () => {
        cancelled.abort();
      });
      const send = async (): Promise<void> => {
        const found = host.rounds.get(call.request.round)?.find(call.request.hash);
        if (!found) {
          call.emit('error', { code: status.NOT_FOUND, details: 'nothing needs this any more' });
          return;
        }
        const pieces = pack(found.value);
        host.usage[found.isParameter ? 'parameterBytes' : 'shardBytes'] += byteSize(pieces);
        await sendChunks(call, pieces, cancelled.signal);
      };
      send().catch((error: unknown) => call.emit('error', toStatus(error)));
    },

    deliver(call, reply) {
      const receive = async (): Promise<boolean> => {
        const chunks = receiveChunks(call, (chunk) => (host.usage.receivedBytes += chunk.length));
        const { round, results } = (await unpackStream(chunks, host.allocate)) as Delivery;
        return host.rounds.get(round)?.deliver(results) ?? false;
      };
      receive().then(
        (accepted) => {
          reply(null, { accepted });
        },
        (error: unknown) => {
          reply(toStatus(error));
        },
      );
    },
  };
}

function toStatus(error: unknown): { code: status; details: string } {
  return error instanceof DamagedData
    ? { code: status.DATA_LOSS, details: 'results were damaged on their way' }
    : { code: status.INTERNAL, details: printable(String(error)) };
}
