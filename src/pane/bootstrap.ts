import type { PaneCheckpoint } from '../checkpoint/checkpoint.ts';
import type { ForgetMark } from '../checkpoint/marks.ts';
import { orderOf } from '../log/order.ts';
import type { EventDraft } from '../protocol/types.ts';
import { findBookmark } from '../screen/bookmark.ts';
import { Eras } from '../screen/eras.ts';
import { Excerpt, type Located } from '../screen/excerpt.ts';
import { fingerprint } from '../screen/fingerprint.ts';
import type { Line } from '../screen/screen.ts';
import { FIRST_ADDRESS } from '../screen/tracker.ts';
import type { Capture } from '../tmux/capture.ts';
import { MAX_ROWS_PER_CALL } from '../tmux/reader.ts';
import { PaneReader, type ReaderParts } from './pane-reader.ts';
import { Follower } from './scrollback/follower.ts';

const MAX_BOOTSTRAP_LINES = 10_000;

export interface Origins {
  checkpoint: PaneCheckpoint | null;
  forgotten: ForgetMark | null;
  /** Runs deep reads for one pane at a time. */
  inTurn<Result>(work: () => Promise<Result>): Promise<Result>;
}

/** A pane that opened while the daemon ran has no history: all that it shows is read as new. */
export function beginAtBirth(capture: Capture, parts: ReaderParts): PaneReader {
  const extent = { ...capture.excerpt.extent, historySize: 0, oldestKey: '' };
  const blank = new Excerpt(extent, 0, [{ text: '', wraps: false }], { row: 0, column: 0 });
  const reader = new PaneReader(new Follower(parts.read, { ...capture, excerpt: blank }), capture, parts, undefined);
  reader.isLogWhole = true;
  return reader;
}

/** First sight of a pane: fills its log from a checkpoint that still fits, or else from scrollback. */
export async function bootstrap(
  first: Capture,
  parts: ReaderParts,
  { checkpoint, forgotten, inTurn }: Origins,
): Promise<PaneReader> {
  const { record } = parts;
  const isSameScreen = checkpoint?.pid === first.facts.pid && checkpoint.fingerprint === fingerprint(first.screen.rows);
  const saved = isSameScreen ? checkpoint : null;
  const origin = saved ? await findOrigin(saved, first, parts) : FIRST_ADDRESS;

  const follower = new Follower(parts.read, first, origin ?? FIRST_ADDRESS);
  const { tracker } = follower;
  if (saved) {
    record.log.restore(saved.log);
    tracker.eras = new Eras(saved.eras);
    if (origin === null) tracker.eras.beginAt(0);
  }
  const reader = new PaneReader(follower, first, parts, saved?.tenant);
  reader.scrollback.floorBookmarks = forgotten?.bookmarks ?? [];
  reader.feed.lookAtCursor({ input: follower.first.input, lines: [] }, first);
  const { capture, hasAgent } = await reader.identify(first);
  if (capture !== first) await follower.follow(capture);

  const newest = capture === first ? { excerpt: first.excerpt, origin: origin ?? FIRST_ADDRESS } : undefined;
  const gather = () => gatherLines(reader, capture, { newest, commands: record.log.capacity, hasAgent });
  const { lines, isAll } = await (capture.excerpt.firstRow === 0 ? gather() : inTurn(gather));
  const launch = hasAgent ? reader.linesBeforeAgent(lines, capture) : lines.length;
  const { drafts, bodies } = reader.feed.readHistory(
    lines.slice(0, launch),
    hasAgent ? null : follower.first.input,
    capture,
  );

  if (saved) resume(saved, origin === null ? null : [...drafts.values()], reader, parts);
  else record.log.splice(seeds([...drafts.values()], isAll).slice(-record.log.capacity - 1));
  reader.isLogWhole = isAll && !saved;
  for (const [id, body] of bodies) if (record.log.get(id)) record.putBody(id, body);

  const now = Date.now();
  if (hasAgent) reader.admitAgent(lines[launch]);
  const status = hasAgent
    ? await reader.agentReader.observe({ ...capture, lines: lines.slice(launch), historical: true, now })
    : reader.feed.status(capture, follower.first.input, null);
  record.setStatus(status, now);
  if (saved) record.setClocks({ stateSince: saved.state_since, lastActivityAt: saved.last_activity_at });
  return reader;
}

/** The address that the capture's first row had before the restart, if the saved anchor is still to be found. */
async function findOrigin(
  { bookmark, address }: PaneCheckpoint,
  { excerpt }: Capture,
  { read }: ReaderParts,
): Promise<number | null> {
  const isInReach = excerpt.firstRow === 0 || findBookmark(bookmark, excerpt) !== null;
  const searched = isInReach ? excerpt : await read(MAX_ROWS_PER_CALL, 0);
  const row = findBookmark(bookmark, searched);
  const isUnmoved = searched.extent.historySize === excerpt.extent.historySize && searched.firstRow <= excerpt.firstRow;
  return row === null || !isUnmoved ? null : address - searched.offsetOf(row) + searched.offsetOf(excerpt.firstRow);
}

async function gatherLines(
  { scrollback, follower, feed }: PaneReader,
  { screen }: Capture,
  wanted: { newest: Located | undefined; commands: number; hasAgent: boolean },
): Promise<{ lines: Line[]; isAll: boolean }> {
  let lines: Line[] = [];
  let commands = 0;
  try {
    for await (const batch of scrollback.upFrom(follower.tracker.end, wanted.newest)) {
      lines = [...batch, ...lines];
      commands += batch.filter(({ text }) => feed.prompts.split(text, screen.width)?.command).length;
      // An inline agent's own prompts can look like the shell's.
      const isFull = commands > wanted.commands && !wanted.hasAgent;
      if (isFull || lines.length >= MAX_BOOTSTRAP_LINES) return { lines, isAll: false };
    }
  } catch {
    // A flooding pane starts with what could be read. Load earlier can try for the rest.
    return { lines, isAll: false };
  }
  return { lines, isAll: true };
}

/** Output above the first command belongs to one further up, which load earlier will bring. */
function seeds(drafts: EventDraft[], isAll: boolean): EventDraft[] {
  const firstCommand = drafts.findIndex(({ kind }) => kind === 'command');
  return isAll || firstCommand === -1 ? drafts : drafts.slice(firstCommand);
}

/** Carries a restored log on to the present: with what scrollback shows since, or else with a gap. */
function resume(
  saved: PaneCheckpoint,
  drafts: EventDraft[] | null,
  { feed }: PaneReader,
  { record: { log } }: ReaderParts,
): void {
  const savedEnd = orderOf(new Eras(saved.eras).placeAt(saved.address));
  const derived = new Map(drafts?.map((draft) => [draft.id, draft]));
  for (const event of log.events.filter(({ kind }) => kind === 'command')) {
    const twin = derived.get(event.id);
    // The checkpoint holds no secrets, but the user may see what the pane still shows.
    log.put({ ...event, text: twin?.text ?? event.text, meta: { ...event.meta, running: twin?.meta?.running } });
  }
  if (drafts === null) feed.gap('restarted');
  for (const draft of derived.values()) if (draft.order >= savedEnd) log.put(draft);
}
