import type { Feature } from '@noisy-channel/rpc';

interface SearchFields {
  search: string;
  nbest: number;
  beam: number;
}

/** A request's search fields as a library's options, which check them. An empty one is left out. */
export function searchOptions({ search, nbest, beam }: SearchFields): object {
  return {
    search: search.trim().toLowerCase() || undefined,
    nbest: nbest || undefined,
    beam: beam || undefined,
  };
}

export function toFeatures(features: Record<string, number | number[]>): Feature[] {
  return Object.entries(features).map(([name, values]) => ({ name, values: [values].flat() }));
}
