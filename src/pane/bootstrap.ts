import type { SavedPane } from '../checkpoint/schemas.ts';
import { orderOf } from '../log/order.ts';
import type { PaneRecord } from '../log/pane-record.ts';
import type { EventDraft, PaneStatus } from '../protocol/types.ts';
import { Excerpt, type Located } from '../screen/excerpt.ts';
import { fingerprint } from '../screen/fingerprint.ts';
import type { Line } from '../screen/screen.ts';
import { FIRST_ADDRESS } from '../screen/tracker.ts';
import type { Capture } from '../tmux/capture.ts';
import { parseSaved } from './agent/saved.ts';
import type { Observation } from './observation.ts';
import { PaneReader, type ReaderParts } from './pane-reader.ts';
import {
  type Continuation,
  findContinuation,
  findPasted,
  firstNeeded,
  firstUnlogged,
  isMisread,
  reviseSaved,
  savedPrompts,
  unseen,
  withoutReadOutput,
} from './resume.ts';
import { Follower } from './scrollback/follower.ts';
import type { ReadRows } from './scrollback/seek.ts';

const MAX_BOOTSTRAP_LINES = 10_000;

/** All that was read of a pane at first sight. The reader is new, and nothing knows of it yet. */
export interface Bootstrap {
  reader: PaneReader;
  observation: Observation;
  /** Null unless an earlier daemon left a log. */
  continuation: Continuation | null;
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

/** First sight of a pane: reads its scrollback, and finds in it where its saved log ends. */
export async function gatherBootstrap(
  { capture: shown, shownReports }: Pick<Observation, 'capture' | 'shownReports'>,
  parts: ReaderParts,
  saved: SavedPane | null,
): Promise<Bootstrap> {
  const { record, host } = parts;
  const continuation = saved && (await findContinuation(saved, shown, parts));
  const { capture: first = shown, origin = FIRST_ADDRESS, eras } = continuation ?? {};
  const follower = new Follower(rowReader(parts), first, { origin, eras });
  // Any line that the last daemon read may have given an event its id.
  if (continuation) follower.tracker.claim(continuation.newFrom - 1);
  const restored = saved ? { saved: saved.tenant, events: saved.log.events } : undefined;
  const reader = new PaneReader(follower, first, parts, restored);
  if (saved) reader.feed.restore(saved);
  const { forgotten } = host.storage.marks();
  reader.scrollback.floorBookmarks = forgotten?.bookmarks ?? [];
  reader.scrollback.openLines = forgotten?.open_lines ?? [];

  const observation = await reader.gather(first, { historical: true, shownReports });
  const { capture, foreground, resumption, agent } = observation;
  reader.feed.lookAtCursor({ input: follower.first.input, lines: [] }, { capture: first, foreground }, null);
  if (capture !== first) follower.advance(capture, resumption);

  const newest = capture === first ? { excerpt: first.excerpt, origin } : undefined;
  const from = continuation ? firstNeeded(continuation) : Number.POSITIVE_INFINITY;
  const wanted = { newest, from, commands: record.log.capacity, hasAgent: agent.detection.agent !== null };
  const gather = () => gatherLines(reader, capture, wanted);
  const read = await (capture.excerpt.firstRow === 0 ? gather() : host.inTurn(gather));
  return { reader, observation, continuation, ...read };
}

/** Adds what scrollback shows to a pane's log, which has been restored if it was saved. */
export function applyBootstrap(
  bootstrap: Bootstrap,
  record: PaneRecord,
  setStatus: (status: PaneStatus) => void,
): void {
  const { reader, observation, continuation, lines, isAll } = bootstrap;
  const { capture, at, agent, shellReports, shownReports } = observation;
  const { feed, agents, follower } = reader;
  const { log } = record;
  agents.noteDetection(agent, at);
  feed.noteReports(shellReports, null, shownReports);

  const hasAgent = agent.detection.agent !== null;
  const input = reader.scrollback.withoutForgottenOutput(follower.first.input);
  const launch = hasAgent ? reader.linesBeforeAgent(lines, capture) : lines.length;
  const isPrompt = ({ text }: Line): boolean => feed.prompts.split(text, capture.screen.width) !== null;
  const ofShell = lines.slice(0, launch);
  const prompts = continuation ? savedPrompts(continuation, ofShell) : [];
  // Learning one prompt ends the guessing at others, so it is all or none.
  if (prompts.some((left) => !feed.prompts.isBefore({ left })))
    for (const prompt of prompts) feed.prompts.learn(prompt);
  feed.prompts.inferTransient(ofShell.map(({ text }) => text));
  const unread = continuation ? withoutReadOutput(ofShell, continuation, isPrompt) : ofShell;
  const pasted = continuation && findPasted(continuation, unread);
  const marked = unread.map((line) => (pasted?.has(orderOf(line)) ? { ...line, role: 'typed' } : line));
  const derived = feed.readHistory(
    marked,
    hasAgent ? null : input,
    observation,
    continuation ? firstUnlogged(continuation) : 0,
  );
  if (continuation) reviseSaved(continuation, derived, record, shellReports);
  if (hasMissedLines(bootstrap)) feed.gap('restarted');
  log.splice(continuation ? unseen(continuation, derived) : seeds([...derived.drafts.values()], isAll));
  reader.isLogWhole = isAll && !continuation;
  for (const [derivedId, body] of derived.bodies) {
    const id = pasted?.get(derivedId) ?? derivedId;
    if (continuation && isMisread(continuation, id, derived.drafts.get(derivedId))) continue;
    // What the log has no room for is still archived.
    if (log.get(id)) record.putBody(id, body);
    else log.listener?.noteBody(id, body);
  }

  if (agent.detection.agent) reader.admitAgent(agent.detection.agent.name, lines[launch]);
  const status = hasAgent
    ? agents.apply(agent, { ...capture, ...at, historical: true }, lines.slice(launch))
    : feed.statusAt(observation, input, { historical: true });
  setStatus(status);
  if (!continuation) return;

  const { saved } = continuation;
  const isSameScreen = saved.pid === capture.facts.pid && saved.fingerprint === fingerprint(capture.screen.rows);
  record.setClocks({ lastActivityAt: saved.last_activity_at, ...(isSameScreen && { stateSince: saved.state_since }) });
}

function hasMissedLines({ continuation, observation, lines, isAll }: Bootstrap): boolean {
  if (!continuation) return false;
  const { saved, hasLoss, newFrom } = continuation;
  const { agent } = observation.agent.detection;
  const run = parseSaved(saved.tenant).stay;
  // An agent redraws as it likes, and its transcript tells what it did. Nothing tells the last words of one that left.
  if (run) return run.agent !== agent?.name || run.pid !== (agent.process?.pid ?? null);
  return hasLoss || (!isAll && (lines[0]?.address ?? Number.POSITIVE_INFINITY) > newFrom);
}

function rowReader({ capture }: ReaderParts): ReadRows {
  return async (rows, skip) => (await capture(rows, skip)).excerpt;
}

async function gatherLines(
  { scrollback, follower, feed }: PaneReader,
  { screen }: Capture,
  wanted: { newest: Located | undefined; from: number; commands: number; hasAgent: boolean },
): Promise<{ lines: Line[]; isAll: boolean }> {
  let lines: Line[] = [];
  let commands = 0;
  try {
    for await (const batch of scrollback.upFrom(follower.tracker.end, wanted.newest)) {
      lines = [...batch, ...lines];
      commands += batch.filter(({ text }) => feed.prompts.split(text, screen.width)?.command).length;
      // An inline agent's own prompts can look like the shell's.
      const isFull = commands > wanted.commands && !wanted.hasAgent;
      const isFarEnough = (lines[0]?.address ?? 0) <= wanted.from;
      if (isFarEnough && (isFull || lines.length >= MAX_BOOTSTRAP_LINES)) return { lines, isAll: false };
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
