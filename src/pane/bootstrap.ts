import type { PaneCheckpoint } from '../checkpoint/schemas.ts';
import { orderOf } from '../log/order.ts';
import type { PaneLog } from '../log/pane-log.ts';
import type { PaneRecord } from '../log/pane-record.ts';
import type { EventDraft, PaneStatus } from '../protocol/types.ts';
import { findBookmark } from '../screen/bookmark.ts';
import { Eras } from '../screen/eras.ts';
import { Excerpt, type Located } from '../screen/excerpt.ts';
import { fingerprint } from '../screen/fingerprint.ts';
import type { Line } from '../screen/screen.ts';
import { FIRST_ADDRESS } from '../screen/tracker.ts';
import { type Capture, MAX_ROWS_PER_CALL } from '../tmux/capture.ts';
import type { Observation } from './observation.ts';
import { PaneReader, type ReaderParts } from './pane-reader.ts';
import { Follower } from './scrollback/follower.ts';
import type { ReadRows } from './scrollback/seek.ts';

const MAX_BOOTSTRAP_LINES = 10_000;

/** All that was read of a pane at first sight. The reader is new, and nothing knows of it yet. */
export interface Bootstrap {
  reader: PaneReader;
  observation: Observation;
  /** A checkpoint that fits the screen, and whether scrollback still holds the place where it ends. */
  saved: { checkpoint: PaneCheckpoint; isFound: boolean } | null;
  lines: Line[];
  /** The lines reach up to the start of the pane's history. */
  isAll: boolean;
}

/** A pane that opened while the daemon ran has no history: all that it shows is read as new. */
export function readerForNewPane(capture: Capture, parts: ReaderParts): PaneReader {
  const extent = { ...capture.excerpt.extent, historySize: 0, oldestKey: '' };
  const blank = new Excerpt(extent, 0, [{ text: '', wraps: false }], { row: 0, column: 0 });
  const reader = new PaneReader(new Follower(rowReader(parts), { ...capture, excerpt: blank }), capture, parts);
  reader.isLogWhole = true;
  return reader;
}

/** First sight of a pane: reads its scrollback, and finds in it the end of a checkpoint that still fits. */
export async function gatherBootstrap(
  first: Capture,
  parts: ReaderParts,
  checkpoint: PaneCheckpoint | null,
): Promise<Bootstrap> {
  const { record, host } = parts;
  const isSameScreen = checkpoint?.pid === first.facts.pid && checkpoint.fingerprint === fingerprint(first.screen.rows);
  const saved = isSameScreen ? checkpoint : null;
  const origin = saved ? await findOrigin(saved, first, rowReader(parts)) : FIRST_ADDRESS;

  const follower = new Follower(rowReader(parts), first, origin ?? FIRST_ADDRESS);
  if (saved) follower.tracker.eras = new Eras(saved.eras);
  if (origin === null) follower.tracker.eras.beginAt(0);
  const restored = saved ? { saved: saved.tenant, events: saved.log.events } : undefined;
  const reader = new PaneReader(follower, first, parts, restored);
  const { forgotten } = host.storage.marks();
  reader.scrollback.floorBookmarks = forgotten?.bookmarks ?? [];
  reader.scrollback.openLines = forgotten?.open_lines ?? [];

  const observation = await reader.gather(first, { historical: true });
  const { capture, foreground, resumption, agent } = observation;
  reader.feed.lookAtCursor({ input: follower.first.input, lines: [] }, { capture: first, foreground }, null);
  if (capture !== first) follower.advance(capture, resumption);

  const newest = capture === first ? { excerpt: first.excerpt, origin: origin ?? FIRST_ADDRESS } : undefined;
  const wanted = { newest, commands: record.log.capacity, hasAgent: agent.detection.agent !== null };
  const gather = () => gatherLines(reader, capture, wanted);
  const read = await (capture.excerpt.firstRow === 0 ? gather() : host.inTurn(gather));
  return { reader, observation, saved: saved && { checkpoint: saved, isFound: origin !== null }, ...read };
}

/** Fills a pane's log from the checkpoint, or else from scrollback. */
export function applyBootstrap(
  { reader, observation, saved, lines, isAll }: Bootstrap,
  record: PaneRecord,
  setStatus: (status: PaneStatus) => void,
): void {
  const { capture, at, agent, shellReports } = observation;
  const { feed, agents, follower } = reader;
  const { log } = record;
  if (saved) log.restore(saved.checkpoint.log);
  agents.notePresence(agent, at);
  feed.noteReports(shellReports);

  const hasAgent = agent.detection.agent !== null;
  const launch = hasAgent ? reader.linesBeforeAgent(lines, capture) : lines.length;
  const { drafts, bodies } = feed.readHistory(lines.slice(0, launch), hasAgent ? null : follower.first.input, capture);
  if (saved) resume(saved.checkpoint, saved.isFound ? [...drafts.values()] : null, reader, log);
  else log.splice(seeds([...drafts.values()], isAll).slice(-log.capacity - 1));
  reader.isLogWhole = isAll && !saved;
  for (const [id, body] of bodies) if (log.get(id)) record.putBody(id, body);

  if (agent.detection.agent) reader.admitAgent(agent.detection.agent.name, lines.slice(launch));
  const status = hasAgent
    ? agents.apply(agent, { ...capture, ...at, historical: true }, lines.slice(launch))
    : feed.status.update(observation, follower.first.input, { historical: true });
  setStatus(status);
  if (!saved) return;
  record.setClocks({ stateSince: saved.checkpoint.state_since, lastActivityAt: saved.checkpoint.last_activity_at });
}

function rowReader({ capture }: ReaderParts): ReadRows {
  return async (rows, skip) => (await capture(rows, skip)).excerpt;
}

/** The address that the capture's first row had before the restart, if the saved anchor is still to be found. */
async function findOrigin(
  { bookmark, address }: PaneCheckpoint,
  { excerpt }: Capture,
  read: ReadRows,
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
function resume(saved: PaneCheckpoint, drafts: EventDraft[] | null, { feed }: PaneReader, log: PaneLog): void {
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
