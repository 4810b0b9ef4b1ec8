import type { LogChanges } from '../archive/changes.ts';
import type { ForgetScope } from '../archive/erase.ts';
import { ArchiveFault } from '../archive/faults.ts';
import type { Archive, ArchiveOperation, ArgumentsOf, ResultOf } from '../archive/operations.ts';
import type { ArchivedLog } from '../archive/pane-logs.ts';
import type { Limits } from '../archive/retention.ts';
import type { WatchedPane } from '../pane/watched-pane.ts';
import type { Clock } from '../util/clock.ts';
import { TIMED_OUT, within } from '../util/deadline.ts';
import { Queue } from '../util/queue.ts';

/** With the time that a poll and a write take, a kill then loses less than a second. */
const DELAY_MS = 250;
const RETRY_MS = 3000;
/** An archive that takes longer must not keep a pane from being watched. */
const LOAD_PATIENCE_MS = 10_000;
const AGING_MS = 3_600_000;

interface ArchiverParts {
  archive: Archive;
  /** The name of the tmux server. */
  server: string;
  /** No other server has been watched on this socket. */
  isFirstServer: boolean;
  clock: Clock;
  /** Until there is a file, no upkeep is needed, and so no thread and no driver. */
  hasFile(): boolean;
  /** Called when writing begins to fail, or fails in another way, and with null when it works again. */
  onFault(fault: ArchiveFault | null): void;
}

/** Writes the panes' changes to the archive soon after they are made, and keeps it within its limits. */
export class Archiver {
  fault: ArchiveFault | null = null;
  readonly #due = new Set<WatchedPane>();
  readonly #queue = new Queue();
  #limits: Limits | null = null;
  #cancelFlush: (() => void) | null = null;
  #cancelAging: (() => void) | undefined;

  constructor(private readonly parts: ArchiverParts) {}

  get server(): string {
    return this.parts.server;
  }

  get isFirstServer(): boolean {
    return this.parts.isFirstServer;
  }

  /** The answer takes in all that has happened so far. */
  async ask<Name extends ArchiveOperation>(name: Name, ...values: ArgumentsOf<Name>): Promise<ResultOf<Name>> {
    if (!this.fault) await this.flush();
    return this.parts.archive.ask(name, ...values);
  }

  /** For upkeep, whose failure is a fault of the archive and nobody else's concern. Null if it is not done. */
  async attempt<Name extends ArchiveOperation>(
    name: Name,
    ...values: ArgumentsOf<Name>
  ): Promise<ResultOf<Name> | null> {
    if (!this.parts.hasFile()) return null;
    return this.parts.archive.ask(name, ...values).catch((error) => this.#noteFailure(error));
  }

  /** The last log of one of this server's panes. */
  async loadLog(paneId: string, count: number): Promise<ArchivedLog | null> {
    const log = await within(LOAD_PATIENCE_MS, this.attempt('loadLog', this.server, paneId, count), this.parts.clock);
    return log === TIMED_OUT ? null : log;
  }

  noteChange(pane: WatchedPane): void {
    this.#due.add(pane);
    this.#flushAfter(DELAY_MS);
  }

  /** Writes logs that no pane has any more. */
  async add(logs: LogChanges[]): Promise<void> {
    if (logs.length > 0) await this.#queue.run(() => this.#write(logs));
  }

  /** It never fails: what cannot be written is kept for the next time, or becomes a gap. */
  flush(): Promise<void> {
    this.#cancelFlush?.();
    this.#cancelFlush = null;
    return this.#queue.share(async () => {
      const due = [...this.#due];
      this.#due.clear();
      const logs = (await Promise.all(due.map((pane) => pane.archiving.take(this.server)))).flat();
      if (logs.length > 0 || this.fault) await this.#write(logs);
    });
  }

  /** It takes its turn, so that no write that began before it can bring anything back. */
  forget(scope: ForgetScope): Promise<number> {
    return this.#queue.run(() => this.parts.archive.forget(scope));
  }

  setLimits(limits: Limits): void {
    this.#limits = limits;
    this.#cancelAging?.();
    this.#cancelAging = this.parts.clock.after(AGING_MS, () => this.setLimits(limits));
    void this.#enforceLimits();
  }

  async stop(): Promise<void> {
    this.#cancelAging?.();
    await this.flush();
    // The one file then has everything, for whoever copies it.
    if (!this.fault) await this.attempt('shrink');
    this.#cancelFlush?.();
  }

  async #write(logs: LogChanges[]): Promise<void> {
    try {
      await this.parts.archive.write(logs);
      if (this.fault) this.parts.onFault(null);
      this.fault = null;
    } catch (error) {
      this.#noteFailure(error);
    }
    if (!this.fault || this.fault.kind === 'full') void this.#enforceLimits();
  }

  async #enforceLimits(): Promise<void> {
    if (this.#limits) await this.attempt('enforceLimits', this.#limits, this.parts.clock.date());
  }

  #noteFailure(error: unknown): null {
    const fault = error instanceof ArchiveFault ? error : new ArchiveFault('other', error);
    if (fault.kind !== this.fault?.kind) this.parts.onFault(fault);
    this.fault = fault;
    this.#flushAfter(RETRY_MS);
    return null;
  }

  #flushAfter(ms: number): void {
    this.#cancelFlush ??= this.parts.clock.after(ms, () => this.flush());
  }
}
