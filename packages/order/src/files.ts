import { LANGUAGE_MODEL, LanguageModel, readArpa } from '@noisy-channel/lm';
import { isModelFile, readModel, writeModel, type Model } from '@noisy-channel/schema';
import {
  fromLanguageModel,
  orderModelFromPart,
  orderModelToPart,
  type OrderModel,
} from './order-model.js';

/** The kind of a model file that holds an {@link OrderModel}. */
export const ORDER_MODEL = 'word-order';

/** A model, with what its file says of where it came from. */
export interface TrainedOrderModel extends Pick<Model, 'options' | 'inputs'> {
  model: OrderModel;
}

export function saveOrderModel(
  path: string,
  { model, options, inputs }: TrainedOrderModel,
): Promise<void> {
  return writeModel(path, { kind: ORDER_MODEL, options, inputs, root: orderModelToPart(model) });
}

/** Loads an ordering model, or any language model as one. */
export async function loadOrderModel(path: string): Promise<OrderModel> {
  if (!isModelFile(path)) return fromLanguageModel(await readArpa(path));
  const { kind, root } = readModel(path, ORDER_MODEL, LANGUAGE_MODEL);
  return kind === ORDER_MODEL
    ? orderModelFromPart(root)
    : fromLanguageModel(LanguageModel.fromPart(root));
}
