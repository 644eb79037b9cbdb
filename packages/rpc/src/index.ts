export {
  checkClientAccess,
  checkServerAccess,
  type ClientAccess,
  type ServerAccess,
} from './access.js';
export { formatAddress, isLoopback, parseAddress, type Address } from './address.js';
export { clientArguments, listen, listenError, type ListenOptions } from './connection.js';
export { hasBearerToken } from './token.js';
export { DecoderClient, type DecoderCallOptions } from './decoder-client.js';
export { decoderDescriptors } from './decoder-descriptors.js';
export {
  AlignRequest,
  AlignResponse,
  DecoderServiceService,
  ListModelsResponse,
  OrderRequest,
  OrderResponse,
  PredictRequest,
  PredictResponse,
  RecognizeRequest,
  RecognizeResponse,
  RecognizeStreamRequest,
  ScoreRequest,
  ScoreResponse,
  TranslateRequest,
  TranslateResponse,
  type DecoderServiceServer,
  type Feature,
  type ModelInfo,
  type Ordering,
  type Term,
  type Transcript,
  type Translation,
} from './generated/noisy/decoder/v1/decoder.js';
