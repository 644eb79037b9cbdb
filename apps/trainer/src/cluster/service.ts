import { status } from '@grpc/grpc-js';
import { byteSize, DamagedData, pack, unpackStream, type Allocate } from '@noisy-channel/core';
import type { CoordinatorServiceServer, JoinRequest } from '@noisy-channel/rpc/cluster';
import { buildId } from '../build-id.js';
import { NodeLink, printable } from './node-link.js';
import type { Round } from './round.js';
import type { Usage } from './usage.js';
import { receiveChunks, sendChunks, type Delivery } from './wire.js';

/** What the service needs of the coordinator. */
export interface ServiceHost {
  readonly rounds: ReadonlyMap<string, Round>;
  readonly usage: Usage;
  readonly allocate: Allocate;
  admit(node: NodeLink): void;
  onStatus(message: string): void;
}

export function coordinatorService(host: ServiceHost): CoordinatorServiceServer {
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
