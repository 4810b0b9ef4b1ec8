import type { RecordListener } from '../log/listener.ts';
import { byOrder } from '../log/order.ts';
import { joinUpdates } from '../log/output-update.ts';
import type { Body, PaneRecord } from '../log/pane-record.ts';
import { redactEvent, secretPromptAbove } from '../log/redact-event.ts';
import type { Archiving, EventOrigin } from '../protocol/history.ts';
import type { LogEvent } from '../protocol/types.ts';
import { RecentMap } from '../util/recent-map.ts';
import type { EventChange, LogChanges } from './changes.ts';
import { refOf } from './refs.ts';

const MAX_WITHHELD = 1000;
/** An event may be dated this much before the one that it follows. More means that the clock was set. */
const MAX_DISORDER_MS = 60_000;

export type RecordedChanges = Pick<LogChanges, 'events' | 'removed'>;

/** How the events that are read at first sight came to be there. */
export interface Sighting extends Pick<EventChange, 'earliest'> {
  /** They were printed from a pane of an earlier server, and the archive has what it was meant to have of that. */
  isReplay?: boolean;
}

/** Decides which of one pane's events are archived, and gathers their changes until they are taken. */
export class PaneRecorder implements RecordListener {
  archiving: Archiving = 'nothing';
  /** The last command was typed with a leading space. All that follows is its output, until the next one. */
  isPrivate = false;
  sighting: Sighting = {};
  readonly #changed = new Map<string, EventChange>();
  readonly #bodies = new Map<string, Body>();
  /** The events that may get more output. The log may evict them long before they end. */
  readonly #growing = new Map<string, EventChange>();
  readonly #removed = new Set<string>();
  readonly #withheld = new RecentMap<string, true>(MAX_WITHHELD);
  #lastCommand = '';
  #lastAt = 0;

  constructor(
    private readonly record: PaneRecord,
    private readonly date: () => number,
    private readonly onChange: () => void,
  ) {}

  noteEvent(logged: LogEvent, wholeText: string, previous: LogEvent | undefined): string | undefined {
    const { id, kind, meta } = logged;
    const earlier = this.#changed.get(id) ?? this.#growing.get(id);
    const isNew = !previous && !earlier;
    const isLast = isNew ? logged.order >= this.#lastCommand : logged.order === this.#lastCommand;
    if (kind === 'command' && isLast) {
      this.#lastCommand = logged.order;
      this.isPrivate = meta?.private === true || (this.isPrivate && this.#withheld.has(id));
    }
    const isSecret = meta?.private || (isNew && this.isPrivate && kind !== 'gap' && kind !== 'command');
    if (isSecret) this.#withhold(logged, earlier?.event ?? previous);
    else if (kind === 'prompt' && this.archiving === 'no prompts') this.#withheld.set(id, true);
    if (this.#withheld.has(id)) return undefined;
    // What began while the archive was off stays out of it, since its start is missing.
    if (this.archiving === 'nothing' || !(isNew || earlier || previous?.ref)) return previous?.ref;
    if (this.sighting.isReplay && logged.historical && logged.source !== 'transcript' && !meta?.running)
      return undefined;

    const change = earlier ?? this.#begin(logged);
    const ref = previous?.ref ?? change.event.ref;
    this.#changed.set(id, { ...change, event: { ...logged, ...wholeOf(logged, wholeText, earlier), ref } });
    this.#removed.delete(ref);
    this.onChange();
    return ref;
  }

  noteBody(id: string, body: Body): void {
    if (this.archiving === 'nothing') return;
    this.#bodies.set(id, { ...body, output: body.output && joinUpdates(this.#bodies.get(id)?.output, body.output) });
    this.onChange();
  }

  noteRemoval({ id, ref, source }: LogEvent): void {
    // A transcript that is rewritten or compacted has lost its entries, but they did happen.
    if (!ref || source === 'transcript') return;
    this.drop((event) => event.id === id);
    this.#removed.add(ref);
    this.onChange();
  }

  /** Whether an event must be written nowhere, not even in a checkpoint. */
  withholds({ id }: LogEvent): boolean {
    return this.#withheld.has(id);
  }

  /** Goes on with an archived command that was running when the last daemon ended. */
  resume(event: LogEvent): void {
    if (event.ref) this.#growing.set(event.id, { ...this.#begin(event), event: { ...event, ref: event.ref } });
  }

  /** The pane may go on to revise forgotten events. A command that still runs is private from here on. */
  forget(events: readonly LogEvent[]): void {
    const ids = new Set(events.map(({ id }) => id));
    this.drop(({ id }) => ids.has(id));
    for (const { id } of events) this.#withheld.set(id, true);
    this.isPrivate ||= events.some(({ kind, meta }) => kind === 'command' && meta?.running);
  }

  /** Lets go of some events, or of all, so that they are not written after they were forgotten. */
  drop(isForgotten: (event: LogEvent) => boolean = () => true): void {
    for (const changes of [this.#changed, this.#growing]) {
      for (const [id, { event }] of changes) if (isForgotten(event)) changes.delete(id);
    }
  }

  /** What has changed since the last call, in order. */
  take(): RecordedChanges {
    const isOver = this.record.isClosed || this.archiving === 'nothing';
    const newest = [...this.#changed.values()].filter(({ event }) => this.#bodies.has(event.id)).at(-1)?.event.order;
    const mayGrow = ({ kind, meta, order }: LogEvent): boolean =>
      !isOver && (kind === 'command' ? meta?.running === true : order >= (newest ?? order));
    for (const [id, change] of this.#growing) {
      if (!this.#changed.has(id) && (this.#bodies.has(id) || !mayGrow(change.event))) this.#changed.set(id, change);
    }

    const changes = [...this.#changed.values()].sort((left, right) => byOrder(left.event, right.event));
    // A poll learns which agent and conversation it has read only after it has logged their events.
    const origin = originOf(this.record);
    for (const change of changes) if (origin.agent && !isShells(change.event)) change.origin = origin;
    const events = this.#inOrder(changes).map((change) => this.#withBody(change, mayGrow(change.event)));
    const removed = [...this.#removed];
    for (const taken of [this.#changed, this.#bodies, this.#removed]) taken.clear();
    return { events, removed };
  }

  #begin(event: LogEvent): EventChange {
    const { log, location } = this.record;
    const earliest = event.historical ? this.sighting.earliest : undefined;
    const where = {
      origin: originOf(this.record),
      cwd: location.cwd,
      secretPrompt: secretPromptAbove(event, log.events),
    };
    return { event: { ...event, ref: refOf(log.id, event) }, ...where, earliest, at: event.ts ?? this.date() };
  }

  /** The shell may say that a command is private only after the screen has shown it. */
  #withhold(event: LogEvent, known: LogEvent | undefined): void {
    const isIts = ({ order }: LogEvent): boolean => this.isPrivate && order > event.order;
    this.#withheld.set(event.id, true);
    if (!known?.ref) return;
    for (const later of [known, ...this.record.log.events.filter(isIts)]) {
      this.#withheld.set(later.id, true);
      this.noteRemoval(later);
    }
  }

  #withBody(change: EventChange, mayGrow: boolean): EventChange {
    const { id, kind, meta } = change.event;
    const { log } = this.record;
    const { text, output, partOf } = this.#bodies.get(id) ?? {};
    const wasGrowing = this.#growing.delete(id);
    // Its command has all of its lines.
    if (partOf !== undefined) {
      const parent = refOf(log.id, { id: partOf, ts: null, source: 'screen' });
      return { ...change, event: { ...change.event, body: text }, parent };
    }
    const isContinuous = wasGrowing || output?.isFirst === true;
    const isGrowing = isContinuous && mayGrow;
    if (isGrowing) this.#growing.set(id, change);
    const ended = isContinuous && !isGrowing && meta && { meta: { ...meta, running: undefined } };
    const event = { ...(kind === 'answer' ? redactEvent(change.event, log.events) : change.event), ...ended };
    return { ...change, event, isGrowing, output: isContinuous ? output : undefined };
  }

  /** A pane's events keep their order in the history, though some have no time and a gap is dated when it is found. */
  #inOrder(changes: EventChange[]): EventChange[] {
    let next = Number.POSITIVE_INFINITY;
    for (const change of changes.toReversed()) {
      if (change.event.ts === null || change.event.kind === 'gap') change.at = Math.min(change.at, next);
      next = change.at;
    }
    for (const change of changes.filter(({ event }) => event.source !== 'transcript')) {
      if (this.#lastAt - change.at < MAX_DISORDER_MS) change.at = Math.max(change.at, this.#lastAt);
      this.#lastAt = Math.max(this.#lastAt, change.at);
    }
    return changes;
  }
}

/** A command's whole text is its text. Another event's is its body. */
function wholeOf({ kind, text }: LogEvent, wholeText: string, earlier?: EventChange): { text: string; body?: string } {
  // A revision that was made from the logged event has only the start of its text.
  const isCut = wholeText === text && text.endsWith('…');
  if (kind === 'command') return { text: isCut ? (earlier?.event.text ?? text) : wholeText };
  if (isCut) return { text, body: earlier?.event.body };
  return { text, body: text.endsWith('…') ? wholeText : undefined };
}

function isShells({ kind, id, order }: LogEvent): boolean {
  return ['command', 'output', 'error'].includes(kind) && id === order;
}

function originOf({ location: { session, window_index, window_name }, status }: PaneRecord): EventOrigin {
  const agent = status.tool === 'shell' || status.tool === 'other' ? undefined : status.tool;
  return { session, window_index, window_name, agent, conversation: status.conversation ?? undefined };
}
