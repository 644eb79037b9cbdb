import type * as api from '@noisy-channel/rpc';

/** The request and the response of everything that a model can be asked. */
interface Messages {
  Translate: [api.TranslateRequest, api.TranslateResponse];
  Recognize: [api.RecognizeRequest, api.RecognizeResponse];
  RecognizeStream: [StreamedAudio, api.RecognizeResponse];
  Order: [api.OrderRequest, api.OrderResponse];
  Score: [api.ScoreRequest, api.ScoreResponse];
  Predict: [api.PredictRequest, api.PredictResponse];
  Align: [api.AlignRequest, api.AlignResponse];
}

/** One step of a stream of audio, whose decoding lives on one thread between steps. */
export interface StreamedAudio extends api.RecognizeStreamRequest {
  session: number;
  step: 'start' | 'more' | 'finish' | 'abandon';
}

export type Method = keyof Messages;
export type UnaryMethod = Exclude<Method, 'RecognizeStream'>;

/** Each of these has a twin, such as `ScoreStream`, that answers many requests in one call. */
const BULK_METHODS = ['Translate', 'Order', 'Score', 'Align'] as const;
export type BulkMethod = (typeof BULK_METHODS)[number];

export function isBulkMethod(method: Method): method is BulkMethod {
  return (BULK_METHODS as readonly Method[]).includes(method);
}

export type Request<M extends Method> = Messages[M][0];
export type Response<M extends Method> = Messages[M][1];

/** One thread's view of a model. The commands and the server both get their answers from it. */
export type Engine = {
  [M in Method]?: (
    request: Request<M>,
    shouldStop: () => boolean,
  ) => Response<M> | Promise<Response<M>>;
};
