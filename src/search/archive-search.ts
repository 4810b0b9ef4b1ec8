import { PAGE_SIZE, parseCursor } from '../archive/filter.ts';
import type { ServerArchive } from '../archive/operations.ts';
import type { Query } from '../log/query.ts';
import type { HistoryEventWithBody } from '../protocol/history.ts';
import type { SearchHit } from '../protocol/responses.ts';
import { ReportedCounts } from './reported-counts.ts';

interface ArchiveSearch {
  query: Query;
  /** Left out, every pane that there has ever been. */
  paneId?: string;
  unwatched: string[];
  /** The log that each of today's panes has. */
  logIds: Map<string, string>;
  signal: AbortSignal;
}

/** The archive's hits, newest first, less those that the panes themselves have given. */
export async function* inArchive(
  archiver: ServerArchive,
  { query, paneId, unwatched, logIds, signal }: ArchiveSearch,
  reported: readonly SearchHit[],
): AsyncGenerator<SearchHit> {
  const lines = new ReportedCounts();
  const events = new Set<string>();
  for (const { pane_id, text, source, event_id, order } of reported) {
    lines.add(`${logIds.get(pane_id)} ${text.trim()}`);
    // A transcript gave all of an event's hits. In scrollback a command has its prompt before it.
    if (source !== 'log') events.add(`${logIds.get(pane_id)} ${event_id ?? order}`);
  }

  const pane = paneId === undefined ? undefined : { id: paneId, server: archiver.server };
  const filter = {
    text: query.text,
    pane,
    withheld: { server: archiver.server, ids: unwatched },
    limit: PAGE_SIZE.usual,
  };
  let before: string | null | undefined;
  while (before !== null) {
    const page = await archiver.ask('find', { ...filter, before: before ? parseCursor(before) : undefined }, signal);
    for (const { ref } of page.events.toReversed()) {
      const event = await archiver.ask('open', ref);
      const isReported = events.has(`${event.log_id} ${event.id}`);
      for (const { hit, isFirstLine } of hitsIn(event, query)) {
        if (isReported && (isFirstLine || event.source === 'transcript')) continue;
        if (!lines.take(`${event.log_id} ${hit.text.trim()}`)) yield hit;
      }
    }
    before = page.earlier;
  }
}

function hitsIn(event: HistoryEventWithBody, query: Query): { hit: SearchHit; isFirstLine: boolean }[] {
  const { pane_id, log_id, ref, id: event_id, ts, kind, text, body } = event;
  const lines = (kind === 'command' || kind === 'tool' ? `${text}\n${body}` : body).trimEnd().split('\n');
  const origin = { pane_id, log_id, ref, event_id, ts, kind, source: 'archive' } as const;
  return query
    .findIn(lines)
    .map((index) => ({ hit: { ...origin, ...query.passageAt(lines, index) }, isFirstLine: index === 0 }));
}
