import { availableParallelism } from 'node:os';
import { checkServerAccess, formatAddress, listen, type ServerAccess } from '@noisy-channel/rpc';
import { HealthImplementation } from 'grpc-health-check';
import { destination, type DestinationStream } from 'pino';
import { DecoderPool } from '../pool.js';
import { Catalog } from './catalog.js';
import { addServices } from './grpc.js';
import { listenHttp, type Route } from './http.js';
import { MAX_MESSAGE_BYTES } from './limits.js';
import { DecoderService } from './service.js';
import { Telemetry } from './telemetry.js';
import { webRoutes } from './web-routes.js';
import { WorkQueue, type Capacity } from './work-queue.js';

const SERVICE_NAME = 'noisy.decoder.v1.DecoderService';

export const SERVER_DEFAULTS = {
  host: '127.0.0.1',
  port: 50051,
  // Two even on one core, so that one slow request never holds up the rest.
  threads: Math.max(2, availableParallelism()),
  queue: 128,
  streams: 64,
  timeLimit: 60,
  drain: 25,
  logLevel: 'info',
};

export interface ServerOptions extends Partial<Capacity> {
  host?: string;
  /** 0 takes any free port, as it does for `web` and `metrics`. */
  port?: number;
  /** The port of the web page, if there is to be one. */
  web?: number;
  /** The port that serves Prometheus metrics at /metrics, if any. */
  metrics?: number;
  access?: ServerAccess;
  threads?: number;
  /** The seconds that calls under way get to finish when the server closes. */
  drain?: number;
  logLevel?: string;
  /** Where the JSON log lines go; standard error by default. */
  log?: DestinationStream;
}

export interface RunningServer {
  /** `host:port` of the gRPC service. */
  address: string;
  webUrl?: string;
  metricsUrl?: string;
  /** Takes no new calls, lets those under way finish, and stops the threads. */
  close(): Promise<void>;
}

/** One listening port: how to stop it gently, and how at once. */
interface Listener {
  drain(done: () => void): void;
  force(): void;
}

/** Loads the models and starts to answer for them. */
export async function serve(
  paths: readonly string[],
  given: ServerOptions = {},
): Promise<RunningServer> {
  const options = { ...SERVER_DEFAULTS, ...given };
  const { host, access = {} } = options;
  checkServerAccess(host, access);
  const telemetry = new Telemetry(options.logLevel, options.log ?? destination(2));
  const pool = new DecoderPool(options.threads);
  const catalog = new Catalog(pool, telemetry);
  const service = new DecoderService(catalog, new WorkQueue(pool, options, telemetry), telemetry);
  const health = new HealthImplementation({ '': 'SERVING', [SERVICE_NAME]: 'SERVING' });
  const listeners: Listener[] = [];

  const close = async (): Promise<void> => {
    catalog.close();
    for (const name of ['', SERVICE_NAME]) health.setStatus(name, 'NOT_SERVING');
    await stopListening(listeners, options.drain);
    await pool.close();
  };
  const serveHttp = async (port: number, routes: Map<string, Route>): Promise<string> => {
    const { server, url } = await listenHttp({ host, port }, access, routes);
    listeners.push({
      drain: server.close.bind(server),
      force: server.closeAllConnections.bind(server),
    });
    return url;
  };

  try {
    await catalog.add(paths);
    const { server, address } = await listen(
      { host, port: options.port },
      access,
      (server) => {
        addServices(server, service, health);
      },
      {
        openServices: ['grpc.health.v1.Health'],
        'grpc.max_receive_message_length': MAX_MESSAGE_BYTES,
        // Pings find clients that vanished with a stream open.
        'grpc.keepalive_time_ms': 60_000,
        'grpc.enable_channelz': 0,
      },
    );
    listeners.push({
      drain: server.tryShutdown.bind(server),
      force: server.forceShutdown.bind(server),
    });
    const { web, metrics } = options;
    const running = {
      address: formatAddress(address),
      webUrl: web === undefined ? undefined : await serveHttp(web, webRoutes(service)),
      metricsUrl:
        metrics === undefined
          ? undefined
          : `${await serveHttp(metrics, metricsRoutes(telemetry))}/metrics`,
    };
    telemetry.log.info(running, 'listening');
    return { ...running, close };
  } catch (error) {
    await close();
    throw error;
  }
}

function metricsRoutes(telemetry: Telemetry): Map<string, Route> {
  telemetry.watchProcess();
  const { registry } = telemetry;
  const handle: Route['handle'] = async () => ({
    type: registry.contentType,
    body: await registry.metrics(),
  });
  return new Map([['/metrics', { method: 'GET', handle }]]);
}

async function stopListening(listeners: readonly Listener[], seconds: number): Promise<void> {
  let timer: NodeJS.Timeout | undefined;
  await Promise.race([
    Promise.all(
      listeners.map(
        (listener) =>
          new Promise<void>((resolve) => {
            listener.drain(resolve);
          }),
      ),
    ),
    new Promise((resolve) => (timer = setTimeout(resolve, 1000 * seconds))),
  ]);
  clearTimeout(timer);
  for (const listener of listeners) listener.force();
}
