import type { ServerArchive } from '../archive/operations.ts';
import type { PaneStore } from '../log/pane-store.ts';
import type { Query } from '../log/query.ts';
import type { AgentPanes } from '../pane/agent/panes.ts';
import type { WatchedPane } from '../pane/watched-pane.ts';
import { Refusal } from '../protocol/refusal.ts';
import type { SearchHit, SearchResponse } from '../protocol/responses.ts';
import { inArchive } from './archive-search.ts';
import { PaneSearch } from './pane-search.ts';

/** Their reads share calls to tmux. */
const PANES_AT_ONCE = 8;

interface SearchRequest {
  query: Query;
  panes: WatchedPane[];
  /** Set when only that pane is searched. */
  paneId?: string;
  unwatched: string[];
  limit: number;
  /** Whether to go on to transcripts and scrollback. */
  isDeep: boolean;
  signal: AbortSignal;
}

export interface Sources {
  store: PaneStore;
  agents: AgentPanes;
  archiver: ServerArchive;
}

/** The logs' hits, newest first. Then, while there is room, each pane's deeper ones, the last active pane first. Then the archive's. */
export async function search(request: SearchRequest, { store, agents, archiver }: Sources): Promise<SearchResponse> {
  const { query, panes, paneId, unwatched, limit, isDeep, signal } = request;
  const searches = panes
    .toSorted((left, right) => (right.record.lastActivityAt ?? 0) - (left.record.lastActivityAt ?? 0))
    .map((pane) => new PaneSearch(pane, query, signal));
  // One more than the limit shows that there are more.
  const wanted = limit + 1;
  const hits: SearchHit[] = [];
  let isPartial = false;

  for (const one of searches) await collect(one.inLog(), hits, hits.length + wanted);
  hits.sort((left, right) => (right.ts ?? 0) - (left.ts ?? 0));

  for (let first = 0; isDeep && first < searches.length && hits.length < wanted; first += PANES_AT_ONCE) {
    const group = searches.slice(first, first + PANES_AT_ONCE);
    const results = await Promise.all(group.map((one) => searchScrollback(one, wanted - hits.length, store)));
    for (const { one, found, isRead } of results) {
      await collect(one.inTranscripts(agents, wanted), hits, wanted);
      hits.push(...found);
      isPartial ||= !isRead;
    }
  }

  const logIds = new Map(panes.map(({ id, record }) => [id, record.log.id]));
  const archived = inArchive(archiver, { query, paneId, unwatched, logIds, signal }, [...hits]);
  if (isDeep) isPartial = !(await collect(archived, hits, wanted).then(() => true, orFalse)) || isPartial;

  // A pane may have been hidden or forgotten meanwhile.
  const kept = searches.filter(({ pane, isCurrent }) => isCurrent && store.get(pane.id) === pane.record);
  const gone = new Set(searches.filter((one) => !kept.includes(one)).map(({ pane }) => pane.id));
  const shown = hits.filter(({ pane_id }) => !gone.has(pane_id)).slice(0, limit);
  return { hits: shown, truncated: isPartial || hits.length > limit };
}

async function searchScrollback(one: PaneSearch, wanted: number, store: PaneStore) {
  const found: SearchHit[] = [];
  const isRead = !store.isStale && (await succeeds(collect(one.inScrollback(), found, wanted), store));
  return { one, found, isRead };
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
    return orFalse(error);
  } finally {
    unsubscribe();
  }
}

function orFalse(error: unknown): false {
  if (error instanceof Refusal) return false;
  throw error;
}
