import type { PaneRecord } from '../log/pane-record.ts';
import type { PaneStore } from '../log/pane-store.ts';
import type { PushMessage } from '../protocol/responses.ts';
import type { Pane } from '../protocol/types.ts';
import type { Channel, Dispatch } from './channel.ts';
import { PaneNews } from './pane-news.ts';

/** A state that lasts less is churn: a redraw, or the gap between two commands. */
export const SETTLE_MS = 1500;

interface NotifierHost {
  channels: Channel[];
  /** The panes that someone at a terminal can see. */
  panesInSight(): Promise<Set<string>>;
  onError(error: unknown): void;
}

interface Followed {
  news: PaneNews;
  state: string;
  timer?: NodeJS.Timeout;
}

/** Sends word when a pane needs the user, unless the user is looking at it. */
export class Notifier {
  readonly #panes = new Map<string, Followed>();
  /** By pane, the one message that may still be sent. */
  readonly #newest = new Map<string, PushMessage>();
  readonly #since = Date.now();
  #unsubscribe = (): void => {};

  constructor(
    private readonly store: PaneStore,
    private readonly host: NotifierHost,
  ) {}

  /** Call it once the panes are listed: any other pane is new. */
  start(): void {
    this.#unsubscribe = this.store.subscribe((messages) => {
      for (const { type, data } of messages) {
        if (type === 'pane') this.#follow(data, { isNew: !this.#panes.has(data.pane_id) });
        if (type === 'removed') this.#drop(data.pane_id);
      }
    });
    for (const record of this.store.records) this.#follow(record.toJSON(), { isNew: false });
  }

  stop(): void {
    this.#unsubscribe();
    for (const paneId of this.#panes.keys()) this.#drop(paneId);
  }

  /** Gives up on what has not been delivered yet about a pane or, without one, about any. */
  withdraw(paneId?: string): void {
    if (paneId === undefined) this.#newest.clear();
    else this.#newest.delete(paneId);
  }

  #follow(
    { pane_id, log_id, activity, question, failure, closed, events_seq }: Pane,
    { isNew }: { isNew: boolean },
  ): void {
    const record = this.store.get(pane_id);
    if (!record) return;
    const before = this.#panes.get(pane_id);
    // An agent's last reply may reach its transcript after its screen has gone idle.
    const state = [log_id, activity, question?.id, failure?.event_id, closed, activity === 'idle' && events_seq].join();
    if (state === before?.state) return;

    clearTimeout(before?.timer);
    const news = before?.news.logId === log_id ? before.news : new PaneNews(record, { since: this.#since, isNew });
    const timer = setTimeout(() => this.#tell(record, news.take()).catch(this.host.onError), SETTLE_MS);
    this.#panes.set(pane_id, { news, state, timer });
  }

  #drop(paneId: string): void {
    clearTimeout(this.#panes.get(paneId)?.timer);
    this.#panes.delete(paneId);
    this.withdraw(paneId);
  }

  async #tell(record: PaneRecord, message: PushMessage | null): Promise<void> {
    if (!message) return;
    const dispatch = this.#dispatchOf(record, message);
    if (this.store.isViewed(record.id)) return;
    const areInUse = await Promise.all(this.host.channels.map((channel) => channel.isInUse()));
    const channels = this.host.channels.filter((_, index) => areInUse[index]);
    if (channels.length === 0 || (await this.#isKnownAtDesk(record)) || !dispatch.isCurrent()) return;
    await Promise.all(channels.map((channel) => channel.send(dispatch)));
  }

  #dispatchOf(record: PaneRecord, message: PushMessage): Dispatch {
    this.#newest.set(record.id, message);
    // The question goes by its text, since a redraw gives it a new id.
    const situation = (): string => {
      const { activity, question, failure } = record.status;
      return [record.log.id, activity, question?.text, failure !== undefined].join();
    };
    const told = situation();
    return { message, isCurrent: () => this.#newest.get(record.id) === message && situation() === told };
  }

  async #isKnownAtDesk({ id, isClosed }: PaneRecord): Promise<boolean> {
    const inSight = await this.host.panesInSight();
    // A pane that closes while someone is at a terminal was most likely closed by them.
    return isClosed ? inSight.size > 0 : inSight.has(id);
  }
}
