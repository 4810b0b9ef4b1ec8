import type { StateResponse } from '../protocol/responses.ts';
import type { PaneLocation, StreamMessage } from '../protocol/types.ts';
import { ByteBudget } from '../util/byte-cache.ts';
import { type JournalEntry, StreamJournal } from './journal.ts';
import { PaneRecord, type RecordChange } from './pane-record.ts';

const BODY_BYTES = 6 * 1024 * 1024;
const SNAPSHOT_BYTES = 3 * 1024 * 1024;

/** Gets the changes of one turn of the event loop together: `entries[i]` is `messages[i]` ready for the wire. */
type StoreListener = (messages: readonly StreamMessage[], entries: readonly JournalEntry[]) => void;

/** The one pane that a listener is there for. */
interface Following {
  paneId: string;
  /** A person has it on a screen. Otherwise the listener is a script or an agent. */
  isViewing: boolean;
}

/** Every pane's record, and the stream of changes to them. */
export class PaneStore {
  readonly journal = new StreamJournal();
  readonly #records = new Map<string, PaneRecord>();
  readonly #budgets = { bodies: new ByteBudget(BODY_BYTES), snapshots: new ByteBudget(SNAPSHOT_BYTES) };
  readonly #listeners = new Set<StoreListener>();
  readonly #followers = new Map<string, { all: number; viewing: number }>();
  readonly #changed = new Set<PaneRecord>();
  #queued: StreamMessage[] = [];
  #isStale = false;

  get records(): PaneRecord[] {
    return [...this.#records.values()];
  }

  get isStale(): boolean {
    return this.#isStale;
  }

  get(paneId: string): PaneRecord | undefined {
    return this.#records.get(paneId);
  }

  state(): Omit<StateResponse, 'agents'> {
    this.flush();
    return { cursor: this.journal.cursor, stale: this.#isStale, panes: this.records.map((record) => record.toJSON()) };
  }

  add(location: PaneLocation, maxEvents: number, openedAt: number): PaneRecord {
    const record = new PaneRecord(location, maxEvents, openedAt, this.#budgets, (change) =>
      this.#onChange(record, change),
    );
    this.release(record);
    return record;
  }

  remove(record: PaneRecord): void {
    record.dropBodiesAndSnapshots();
    this.withhold(record.id);
  }

  /** To readers the pane is gone, as is all that the stream has said of it. Its record stays whole. */
  withhold(paneId: string): void {
    const record = this.#records.get(paneId);
    if (record) this.#changed.delete(record);
    this.#records.delete(paneId);
    this.#takeBackMessages(paneId);
    this.#queue({ type: 'removed', data: { pane_id: paneId } });
  }

  /** Undoes `withhold`. */
  release(record: PaneRecord): void {
    this.#records.set(record.id, record);
    this.#queue({ type: 'pane', data: record.toJSON() });
  }

  /** Tells readers to ask the archive again. It has the events of panes that no record stands for. */
  noteArchiveForgotten(): void {
    this.#queue({ type: 'reset', data: { pane_id: null, forgotten: true } });
  }

  setStale(stale: boolean): void {
    if (stale === this.#isStale) return;
    this.#isStale = stale;
    this.#queue({ type: 'status', data: { stale } });
  }

  /** Gives a function that ends the subscription. */
  subscribe(listener: StoreListener, following?: Following): () => void {
    this.flush();
    this.#listeners.add(listener);
    if (following) this.#countFollower(following, 1);
    return () => {
      if (this.#listeners.delete(listener) && following) this.#countFollower(following, -1);
    };
  }

  isFollowed(paneId: string): boolean {
    return this.#followers.has(paneId);
  }

  isViewed(paneId: string): boolean {
    return (this.#followers.get(paneId)?.viewing ?? 0) > 0;
  }

  /** Sends what is queued now. A pane that changed many times is sent once, after its events. */
  flush(): void {
    const panes = [...this.#changed].map((record): StreamMessage => ({ type: 'pane', data: record.toJSON() }));
    const messages = [...this.#queued, ...panes];
    this.#queued = [];
    this.#changed.clear();
    if (messages.length === 0) return;
    const entries = messages.map((message) => this.journal.add(message));
    for (const listener of this.#listeners) listener(messages, entries);
  }

  #countFollower({ paneId, isViewing }: Following, change: 1 | -1): void {
    const { all = 0, viewing = 0 } = this.#followers.get(paneId) ?? {};
    if (all + change === 0) this.#followers.delete(paneId);
    else this.#followers.set(paneId, { all: all + change, viewing: viewing + (isViewing ? change : 0) });
  }

  #onChange(record: PaneRecord, change: RecordChange): void {
    if (this.#records.get(record.id) !== record) return;
    if (change.type === 'event') this.#queue({ type: 'event', data: { pane_id: record.id, event: change.event } });
    if (change.type === 'reset') this.#queue({ type: 'reset', data: { pane_id: record.id } });
    if (change.type === 'forgotten') {
      this.#takeBackMessages(record.id);
      this.#queue({ type: 'reset', data: { pane_id: record.id, forgotten: true } });
    }
    this.#flushSoon();
    this.#changed.add(record);
  }

  #takeBackMessages(paneId: string): void {
    this.journal.forget(paneId);
    this.#queued = this.#queued.filter(
      ({ type, data }) => (type !== 'event' && type !== 'pane') || data.pane_id !== paneId,
    );
  }

  #queue(message: StreamMessage): void {
    this.#flushSoon();
    this.#queued.push(message);
  }

  #flushSoon(): void {
    // biome-ignore lint/style/noRestrictedGlobals: It waits for no time, only for the end of this turn.
    if (this.#queued.length === 0 && this.#changed.size === 0) setImmediate(() => this.flush());
  }
}
