import type * as rpc from '@noisy-channel/rpc';

interface Methods {
  ListModels: [object, rpc.ListModelsResponse];
  Translate: [rpc.TranslateRequest, rpc.TranslateResponse];
  Recognize: [Omit<rpc.RecognizeRequest, 'audio'> & { audio: string }, rpc.RecognizeResponse];
  Order: [rpc.OrderRequest, rpc.OrderResponse];
  Score: [rpc.ScoreRequest, rpc.ScoreResponse];
  Predict: [rpc.PredictRequest, rpc.PredictResponse];
  Align: [rpc.AlignRequest, rpc.AlignResponse];
}

export class Refusal extends Error {
  constructor(
    readonly status: string,
    message: string,
  ) {
    super(message);
  }
}

/** Kept in memory only, so it is gone with the tab. */
let authorization: HeadersInit = {};

export function useToken(token: string): void {
  authorization = { authorization: `Bearer ${token.trim()}` };
}

export async function call<M extends keyof Methods>(
  method: M,
  request: Partial<Methods[M][0]>,
  signal?: AbortSignal,
): Promise<Methods[M][1]> {
  const body = JSON.stringify(request);
  const response = await fetch(`api/${method}`, {
    method: 'POST',
    headers: authorization,
    body,
    signal,
  });
  if (response.ok) return (await response.json()) as Methods[M][1];
  const { status, message } = (await response.json()) as { status: string; message: string };
  throw new Refusal(status, message);
}
