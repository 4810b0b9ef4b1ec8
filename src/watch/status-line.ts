import type { Board } from '../log/board.ts';
import { needOf } from '../log/need.ts';
import type { Pane } from '../log/types.ts';
import { runTmux } from '../tmux/run.ts';

const OPTION = '@panelog-status';
/** Setting an option redraws every client. */
const REST_MS = 300;

/** Keeps a count of the panes that need the user in a tmux option, for as long as it is turned on. */
export class StatusLine {
  #unsubscribe: (() => void) | null = null;
  #timer: NodeJS.Timeout | undefined;
  #written: string | null = null;
  #writing: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly socket: string,
    private readonly board: Board,
  ) {}

  turnOn(): void {
    this.#unsubscribe ??= this.board.subscribe(() => this.#updateSoon());
    this.#updateSoon();
  }

  async turnOff(): Promise<void> {
    if (!this.#unsubscribe) return;
    this.#unsubscribe();
    this.#unsubscribe = null;
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#written = null;
    await this.#set(['-gu', OPTION]);
  }

  #updateSoon(): void {
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      const status = statusOf(this.board.records.map((record) => record.toJSON()));
      if (status === this.#written || this.board.isStale) return;
      this.#written = status;
      void this.#set(['-g', OPTION, status]);
    }, REST_MS);
  }

  #set(args: string[]): Promise<unknown> {
    this.#writing = this.#writing
      .then(() => runTmux(this.socket, [['set-option', ...args]]))
      .catch(() => {
        // tmux is stalled or gone. The next change writes again.
        this.#written = null;
      });
    return this.#writing;
  }
}

/** A pane that is still working has nothing to come back for, so it does not count as unread. */
function statusOf(panes: Pane[]): string {
  const needs = panes.map((pane) => needOf(pane));
  const counts = {
    waiting: needs.filter((need) => need === 'waiting').length,
    unread: needs.filter((need) => need === 'finished').length,
  };
  return Object.entries(counts)
    .flatMap(([label, count]) => (count > 0 ? `${count} ${label}` : []))
    .join(', ');
}
