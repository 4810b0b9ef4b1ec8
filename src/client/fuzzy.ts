import fuzzysort from 'fuzzysort';

/** The items that match, best first; all of them, as they are, for a blank query. */
export function fuzzyFilter<Item>(items: readonly Item[], query: string, textOf: (item: Item) => string): Item[] {
  if (query.trim() === '') return [...items];
  return fuzzysort.go(query, items, { key: textOf, threshold: 0, limit: items.length }).map(({ obj }) => obj);
}
