export { MAX_BAG_WORDS, toPhrase, type BagItem, type TaggedWord } from './bag.js';
export { loadOrderModel, ORDER_MODEL, saveOrderModel, type TrainedOrderModel } from './files.js';
export {
  fromLanguageModel,
  orderModelFromPart,
  orderModelToPart,
  type Component,
  type OrderModel,
} from './order-model.js';
export { Orderer, type Ordering } from './orderer.js';
export { parseBag, type BagSyntax } from './parse-bag.js';
export {
  DEFAULT_BEAM,
  MAX_BEAM,
  MAX_NBEST,
  SEARCHES,
  type OrderOptions,
  type Search,
} from './search/options.js';
export {
  CLASS_KINDS,
  MAX_EPOCHS,
  METHODS,
  type ClassKind,
  type Method,
  type OrderTrainingOptions,
} from './train-options.js';
export { trainOrderModel } from './train.js';
export { tuneOrderModel } from './tune.js';
