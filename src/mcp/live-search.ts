import type { HistoryFilter } from '../archive/filter.ts';
import { formatDateTime } from '../client/format.ts';
import { hasFailed } from '../log/need.ts';
import { Query } from '../log/query.ts';
import type { SearchHit } from '../protocol/responses.ts';
import type { LogEvent, Pane } from '../protocol/types.ts';
import { redact, separableEnding } from '../text/redact.ts';
import { headingOf, unlessMissing, withBody } from './events.ts';
import { commandAbove, isWithin, type Scope } from './scope.ts';

const MAX_HITS = 300;
/** Enough to reach the first line of a private key. */
const CONTEXT_LINES = 100;

export interface LiveMatch {
  paneId: string;
  heading: string;
  line: string;
}

interface LiveQuery {
  filter: HistoryFilter & { text: string };
  paneId?: string;
  signal: AbortSignal;
}

/**
 * The matches that only live panes have, newest first: what is in scrollback alone, or was not archived. Each is looked
 * for again after redaction, so that a secret can neither be seen nor guessed at.
 */
export async function* liveMatches(scope: Scope, { filter, paneId, signal }: LiveQuery): AsyncGenerator<LiveMatch> {
  const query = new Query(filter.text);
  const { hits } = await scope.api.search({ q: filter.text, pane: paneId, limit: MAX_HITS }, signal);
  const panes = new Map(scope.panes.map((pane) => [pane.pane_id, pane]));
  const logs = new Map<string, LogEvent[]>();
  const reported = new Set<string>();

  for (const hit of hits) {
    const pane = panes.get(hit.pane_id);
    if (!pane || !['log', 'scrollback', 'transcript'].includes(hit.source)) continue;
    const log = logs.get(pane.pane_id) ?? (await scope.api.events(pane.pane_id)).events;
    logs.set(pane.pane_id, log);
    const event = await eventOf(scope, hit, log);
    const name = `${pane.pane_id} ${event?.id ?? hit.text}`;
    if (event?.ref || reported.has(name)) continue;
    reported.add(name);
    if ((event && !scope.includesEvent(event, log)) || !passes(filter, pane, event, log)) continue;

    const opened = event && (await withBody(scope.api, pane.pane_id, event, log));
    const lines = (opened ? `${opened.text}\n${opened.body}` : await redactedLine(scope, pane, hit)).split('\n');
    const [index] = query.findIn(lines);
    if (index === undefined) continue;
    const heading = opened ? headingOf(opened) : `${hit.ts === null ? 'earlier' : formatDateTime(hit.ts)} scrollback`;
    yield { paneId: pane.pane_id, heading, line: query.passageAt(lines, index).text };
  }
}

/** A line of output stands for its command, as it does in the archive. */
async function eventOf(
  scope: Scope,
  { pane_id, event_id, order }: SearchHit,
  log: LogEvent[],
): Promise<LogEvent | undefined> {
  if (event_id === undefined) return commandAbove({ order: order ?? '' }, log);
  const event =
    log.find(({ id }) => id === event_id) ?? (await scope.api.event(pane_id, event_id).catch(unlessMissing));
  const isPassage = event && event.source !== 'transcript' && ['output', 'error'].includes(event.kind);
  return (isPassage && commandAbove(event, log)) || event;
}

/** What has no time, or is no event, passes no filter that asks about one. */
function passes(
  { since, until, cwd, kinds, isFailed }: HistoryFilter,
  pane: Pane,
  event: LogEvent | undefined,
  log: LogEvent[],
): boolean {
  const ts = event?.ts ?? Number.NaN;
  const folder = (event && (event.cwd ?? commandAbove(event, log)?.cwd)) ?? pane.cwd;
  return (
    (since === undefined || ts >= since) &&
    (until === undefined || ts <= until) &&
    (cwd === undefined || isWithin(folder, cwd)) &&
    (kinds === undefined || kinds.includes(event?.kind ?? 'output')) &&
    (!isFailed || (event !== undefined && hasFailed(event)))
  );
}

async function redactedLine(scope: Scope, { pane_id, log_id }: Pane, { order, text }: SearchHit): Promise<string> {
  const above =
    order && (await scope.api.scrollback(pane_id, `${log_id}.${order}`, CONTEXT_LINES).catch(unlessMissing));
  return above ? redact(separableEnding(above.lines.join('\n'), text)) : '';
}
