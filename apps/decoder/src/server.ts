export { serve, SERVER_DEFAULTS, type RunningServer, type ServerOptions } from './server/serve.js';
