export {
  checkClientAccess,
  checkServerAccess,
  type ClientAccess,
  type ServerAccess,
} from './access.js';
export { formatAddress, isLoopback, parseAddress, type Address } from './address.js';
export { clientArguments, listen, listenError, type ListenOptions } from './connection.js';
export { hasBearerToken } from './token.js';
