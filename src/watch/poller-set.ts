import type { Checkpointer } from '../checkpoint/checkpointer.ts';
import type { PaneStore } from '../log/pane-store.ts';
import type { WatchedPane } from '../pane/watched-pane.ts';
import type { ListedPane } from '../tmux/listing.ts';
import { locationOf, PanePoller, type PollerParts } from './pane-poller.ts';

export const MAX_CLOSED_PANES = 20;

/** The panes that the daemon knows of: open, recently closed, hidden or withheld. */
export class PollerSet {
  /** The panes whose `@panelog-watch` is off. */
  hidden: ReadonlySet<string> = new Set();
  readonly #pollers = new Map<string, PanePoller>();
  /** When each closed pane closed, on the monotonic clock, oldest first. */
  readonly #closed = new Map<string, number>();
  /** The panes whose `@panelog-watch` makes no sense. One that closes meanwhile stays among them. */
  readonly #withheld = new Set<string>();

  constructor(
    private readonly parts: PollerParts,
    private readonly store: PaneStore,
    private readonly checkpointer: Checkpointer,
  ) {}

  get all(): PanePoller[] {
    return [...this.#pollers.values()];
  }

  /** Open and recently closed panes; never the hidden or withheld ones. */
  get served(): WatchedPane[] {
    return [...this.#pollers.keys()].flatMap((id) => this.servedPane(id) ?? []);
  }

  get unwatched(): string[] {
    return [...this.hidden, ...this.#withheld];
  }

  get(paneId: string): PanePoller | undefined {
    return this.#pollers.get(paneId);
  }

  servedPane(paneId: string): WatchedPane | undefined {
    return this.#withheld.has(paneId) ? undefined : this.get(paneId)?.pane;
  }

  open(listed: ListedPane, maxEvents: number, isNew: boolean): PanePoller {
    const { system } = this.parts;
    const record = this.store.add({ ...locationOf(listed), title: '', cwd: '' }, maxEvents, system.clock.date());
    system.shellReports(listed.id).show();
    const poller = new PanePoller(record, listed, isNew, this.parts);
    this.#pollers.set(listed.id, poller);
    return poller;
  }

  async close(poller: PanePoller, date = this.parts.system.clock.date()): Promise<void> {
    const { id } = poller.pane;
    const { system } = this.parts;
    this.#closed.set(id, system.clock.now() - (system.clock.date() - date));
    poller.stop();
    await poller.pane.close(date);
    system.shellReports(id).remove();
    void this.checkpointer.remove(id);
  }

  async closeAllBut(present: ReadonlySet<string>): Promise<void> {
    for (const [id, poller] of this.#pollers) if (!present.has(id) && !this.#closed.has(id)) await this.close(poller);
  }

  async dropOldClosed(keepMs: number): Promise<void> {
    for (const [paneId, closedAt] of this.#closed) {
      const isExpired = this.parts.system.clock.now() - closedAt >= keepMs;
      if (!isExpired && this.#closed.size <= MAX_CLOSED_PANES) continue;
      await this.parts.archiver?.flush();
      await this.drop(paneId);
    }
  }

  async drop(paneId: string): Promise<void> {
    const poller = this.get(paneId);
    if (!poller) return;
    this.#pollers.delete(paneId);
    poller.stop();
    await poller.pane.dispose();
    if (this.#closed.delete(paneId)) {
      this.parts.system.marks.drop(paneId);
      this.#withheld.delete(paneId);
    }
    this.store.remove(poller.pane.record);
  }

  setWithheld(paneId: string, isWithheld: boolean): void {
    if (isWithheld === this.#withheld.has(paneId)) return;
    const pane = this.get(paneId)?.pane;
    const reports = this.parts.system.shellReports(paneId);
    if (pane) pane.isPaused = isWithheld;
    if (isWithheld) {
      reports.hide();
      this.#withheld.add(paneId);
      this.store.withhold(paneId);
    } else {
      if (!this.hidden.has(paneId)) reports.show();
      this.#withheld.delete(paneId);
      if (pane) this.store.release(pane.record);
      void pane?.refresh();
    }
  }
}
