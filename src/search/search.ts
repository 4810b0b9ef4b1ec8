import type { PaneStore } from '../log/pane-store.ts';
import type { Query } from '../log/query.ts';
import type { AgentPanes } from '../pane/agent/panes.ts';
import type { WatchedPane } from '../pane/watched-pane.ts';
import { Refusal } from '../protocol/refusal.ts';
import type { SearchHit, SearchResponse } from '../protocol/responses.ts';
import { PaneSearch } from './pane-search.ts';

interface SearchRequest {
  query: Query;
  panes: WatchedPane[];
  limit: number;
  /** Whether to go on to transcripts and scrollback. */
  isDeep: boolean;
  signal: AbortSignal;
}

export interface Sources {
  store: PaneStore;
  agents: AgentPanes;
}

/** The logs' hits, newest first. Then, while there is room, each pane's deeper ones, the last active pane first. */
export async function search(request: SearchRequest, { store, agents }: Sources): Promise<SearchResponse> {
  const { query, panes, limit, isDeep, signal } = request;
  const searches = panes
    .toSorted((left, right) => (right.record.lastActivityAt ?? 0) - (left.record.lastActivityAt ?? 0))
    .map((pane) => new PaneSearch(pane, query, signal));
  // One more than the limit shows that there are more.
  const wanted = limit + 1;
  const hits: SearchHit[] = [];
  let isPartial = false;

  for (const one of searches) await collect(one.inLog(), hits, hits.length + wanted);
  hits.sort((left, right) => (right.ts ?? 0) - (left.ts ?? 0));

  for (const one of isDeep ? searches : []) {
    await collect(one.inTranscripts(agents, wanted), hits, wanted);
    const isRead = !store.isStale && (await succeeds(collect(one.inScrollback(), hits, wanted), store));
    isPartial ||= !isRead;
  }

  // A pane may have been hidden or forgotten meanwhile.
  const kept = searches.filter(({ pane, isCurrent }) => isCurrent && store.get(pane.id) === pane.record);
  const keptIds = new Set(kept.map(({ pane }) => pane.id));
  const shown = hits.filter(({ pane_id }) => keptIds.has(pane_id)).slice(0, limit);
  return { hits: shown, truncated: isPartial || hits.length > limit };
}

/** Reads no more of a source than it takes to bring `hits` to a length. */
async function collect(source: AsyncIterable<SearchHit>, hits: SearchHit[], length: number): Promise<void> {
  if (hits.length >= length) return;
  for await (const hit of source) if (hits.push(hit) >= length) return;
}

/** False if tmux stalls, or the pane closes or floods under the reading. What was found is still worth giving. */
async function succeeds(reading: Promise<void>, store: PaneStore): Promise<boolean> {
  let unsubscribe = (): void => {};
  const stalled = new Promise<false>((resolve) => {
    unsubscribe = store.subscribe(() => store.isStale && resolve(false));
  });
  try {
    return await Promise.race([reading.then(() => true), stalled]);
  } catch (error) {
    if (error instanceof Refusal) return false;
    throw error;
  } finally {
    unsubscribe();
  }
}
