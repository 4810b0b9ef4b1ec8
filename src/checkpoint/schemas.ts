import * as v from 'valibot';
import { EVENT_KINDS, type LogEvent } from '../protocol/types.ts';

const count = v.pipe(v.number(), v.safeInteger(), v.minValue(0));
const bookmarkSchema = v.object({
  row: count,
  length: count,
  hash: v.string(),
  linesBelow: v.optional(count),
  maxRow: v.optional(count),
});
export const serverSchema = v.object({ pid: count, startTime: count });

const eventSchema: v.GenericSchema<unknown, LogEvent> = v.object({
  id: v.string(),
  order: v.string(),
  ts: v.nullable(v.number()),
  kind: v.picklist(EVENT_KINDS),
  text: v.string(),
  source: v.picklist(['screen', 'scrollback', 'transcript', 'hook', 'probe']),
  historical: v.boolean(),
  cwd: v.optional(v.string()),
  file: v.optional(v.object({ path: v.string(), added: v.optional(count), removed: v.optional(count) })),
  meta: v.optional(v.record(v.string(), v.unknown())),
  seq: count,
  news_seq: v.optional(count),
  ref: v.optional(v.string()),
});

export const checkpointSchema = v.object({
  pid: count,
  fingerprint: v.string(),
  log: v.object({
    log_id: v.pipe(v.string(), v.regex(/^[\da-f]{12}$/)),
    events_seq: count,
    seen_seq: count,
    earlier_unread: v.optional(v.object({ from: v.string(), through_seq: count })),
    events: v.array(eventSchema),
    /** The log had events before these. */
    has_earlier: v.optional(v.boolean()),
  }),
  state_since: v.number(),
  last_activity_at: v.nullable(v.number()),
  /** The address at the bookmark. */
  address: count,
  bookmark: bookmarkSchema,
  screen: v.optional(
    v.object({ top: bookmarkSchema, rows: v.array(v.tuple([count, v.string()])), short: v.array(bookmarkSchema) }),
  ),
  /** Whether the last command was typed with a leading space. A checkpoint from before the archive does not say. */
  is_private: v.optional(v.boolean()),
  eras: v.array(v.object({ era: count, from: count })),
  /** The orders of prompt lines that were seen not to run. */
  abandoned: v.optional(v.array(v.string())),
  /** The shell is zsh, which cannot be seen while a program has the pane. */
  wraps_by_hand: v.optional(v.boolean()),
  /** The mark that a transient prompt leaves, of which scrollback may have none after a clear or a forget. */
  transient_mark: v.optional(v.string()),
  /** The address of a line that had been read, but was not yet known to have been entered. */
  undecided_from: v.optional(v.number()),
  /** What the agent reader saved. */
  tenant: v.optional(v.unknown()),
});

export type PaneCheckpoint = v.InferOutput<typeof checkpointSchema>;

/** All that is left of a pane from the last daemon. */
export interface SavedPane extends PaneCheckpoint {
  /** The events that belong in the archive and are not there. */
  unarchived: LogEvent[];
  /** The last time that the pane is known to have been watched. */
  savedAt: number | undefined;
}

/** What the archive holds beside a pane's events. Its checkpoint has none of them. */
export const archivedStateSchema = v.object({
  v: v.literal(1),
  checkpoint: checkpointSchema,
  location: v.object({ session: v.string(), window_index: count, window_name: v.string(), cwd: v.string() }),
  tool: v.string(),
});

export type ArchivedState = v.InferOutput<typeof archivedStateSchema>;

const openLineSchema = v.object({ offset: count, length: count, check: v.string(), prompt: v.tuple([count, count]) });
const forgetSchema = v.object({
  at: v.number(),
  bookmarks: v.array(bookmarkSchema),
  open_lines: v.optional(v.array(openLineSchema)),
  /** A few digits of a hash of the pane's title. */
  title: v.optional(v.string()),
  /** Set until the pane has been seen without the question that it asked then. */
  may_be_asking: v.optional(v.boolean()),
});

export type ForgetMark = v.InferOutput<typeof forgetSchema>;

export const marksSchema = v.object({
  forgotten: v.optional(forgetSchema),
  seen: v.optional(v.object({ at: v.number(), log_id: v.string(), seq: v.number() })),
});

export type PaneMarks = v.InferOutput<typeof marksSchema>;
