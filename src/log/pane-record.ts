import type { Pane, PaneLocation, PaneStatus } from '../protocol/types.ts';
import { type ByteBudget, ByteCache } from '../util/byte-cache.ts';
import type { NotedBody } from './listener.ts';
import type { Place } from './order.ts';
import { type LogChange, PaneLog } from './pane-log.ts';
import { SnapshotRing } from './snapshot-ring.ts';

const MAX_BODIES = 2000;

const encoder = new TextEncoder();
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

export interface Body extends NotedBody {
  /** Where all of it lies in scrollback, if `text` is only its two ends. */
  whole?: { from: Place; to: Place };
}

interface Budgets {
  bodies: ByteBudget;
  snapshots: ByteBudget;
}

export type RecordChange = LogChange | { type: 'pane' } | { type: 'forgotten' };

/** Everything that is kept about one pane. */
export class PaneRecord {
  readonly log: PaneLog;
  readonly snapshots: SnapshotRing;
  status: PaneStatus = { tool: 'shell', activity: 'idle', headline: '', question: null };
  lastActivityAt: number | null = null;
  isClosed = false;
  readonly #bodies: ByteCache<Body['whole']>;

  constructor(
    public location: PaneLocation,
    maxEvents: number,
    public stateSince: number,
    budgets: Budgets,
    private readonly onChange: (change: RecordChange) => void,
  ) {
    this.log = new PaneLog(maxEvents, onChange);
    this.snapshots = new SnapshotRing(budgets.snapshots);
    this.#bodies = new ByteCache(budgets.bodies, MAX_BODIES);
  }

  get id(): string {
    return this.location.pane_id;
  }

  move(location: Partial<PaneLocation>): void {
    this.#update({ location: { ...this.location, ...location } });
  }

  setStatus(status: PaneStatus, now: number): void {
    const isNewState = status.activity !== this.status.activity || status.question?.id !== this.status.question?.id;
    this.#update({ status, stateSince: isNewState ? now : this.stateSince });
  }

  setClocks(clocks: { stateSince?: number; lastActivityAt?: number | null }): void {
    this.#update(clocks);
  }

  close(now: number): void {
    this.#update({ isClosed: true, status: { ...this.status, activity: 'idle', question: null }, stateSince: now });
  }

  body(eventId: string): Body | null {
    const item = this.#bodies.get(eventId);
    return item && { text: decoder.decode(item.encoded), whole: item.label };
  }

  putBody(eventId: string, body: Body): void {
    const { text, whole } = body;
    this.log.listener?.noteBody(eventId, body);
    if (text === '') this.#bodies.delete(eventId);
    else this.#bodies.put(eventId, encoder.encode(text), whole);
  }

  dropBodiesAndSnapshots(): void {
    this.#bodies.clear();
    this.snapshots.clear();
  }

  /** Says that what the pane was until now must not be told to anyone who has yet to hear it. */
  noteForgotten(): void {
    this.onChange({ type: 'forgotten' });
  }

  toJSON(): Pane {
    return {
      ...this.location,
      ...this.status,
      closed: this.isClosed,
      log_id: this.log.id,
      events_seq: this.log.seq,
      seen_seq: this.log.seenSeq,
      unread: this.log.unread.length,
      has_earlier_unread: this.log.earlierUnread && true,
      state_since: this.stateSince,
      last_activity_at: this.lastActivityAt,
    };
  }

  #update(changes: Partial<PaneRecord>): void {
    const isSame = Object.entries(changes).every(
      ([key, value]) => JSON.stringify(value) === JSON.stringify(Reflect.get(this, key)),
    );
    if (isSame) return;
    Object.assign(this, structuredClone(changes));
    this.onChange({ type: 'pane' });
  }
}
