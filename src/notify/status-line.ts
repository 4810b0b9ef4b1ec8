import { needOf } from '../log/need.ts';
import type { PaneStore } from '../log/pane-store.ts';
import type { Pane } from '../protocol/types.ts';
import { setGlobalOption } from '../tmux/options.ts';
import { Queue } from '../util/queue.ts';

const OPTION = '@panelog-status';
/** Setting an option redraws every client. */
const REST_MS = 300;

/** Keeps a count of the panes that need the user in a tmux option, for as long as it is turned on. */
export class StatusLine {
  readonly #writes = new Queue();
  #unsubscribe: (() => void) | null = null;
  #timer: NodeJS.Timeout | undefined;
  #written: string | null = null;

  constructor(
    private readonly socket: string,
    private readonly store: PaneStore,
  ) {}

  turnOn(): void {
    this.#unsubscribe ??= this.store.subscribe(() => this.#updateSoon());
    this.#updateSoon();
  }

  async turnOff(): Promise<void> {
    if (!this.#unsubscribe) return;
    this.#unsubscribe();
    this.#unsubscribe = null;
    clearTimeout(this.#timer);
    this.#timer = undefined;
    await this.#write(null);
  }

  #updateSoon(): void {
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      const status = statusOf(this.store.records.map((record) => record.toJSON()));
      if (status !== this.#written && !this.store.isStale) void this.#write(status);
    }, REST_MS);
  }

  async #write(status: string | null): Promise<void> {
    this.#written = status;
    try {
      await this.#writes.run(() => setGlobalOption(this.socket, OPTION, status));
    } catch {
      // tmux is stalled or gone. The next change writes again.
      this.#written = null;
    }
  }
}

/** A pane that is still working has nothing to come back for, so it does not count as unread. */
function statusOf(panes: Pane[]): string {
  const needs = panes.map((pane) => needOf(pane));
  const counts = {
    waiting: needs.filter((need) => need === 'waiting').length,
    unread: needs.filter((need) => need === 'finished' || need === 'failed').length,
  };
  return Object.entries(counts)
    .flatMap(([label, count]) => (count > 0 ? `${count} ${label}` : []))
    .join(', ');
}
