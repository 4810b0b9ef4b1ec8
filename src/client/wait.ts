import { isAgentName, type LogEvent } from '../protocol/types.ts';
import type { Api } from './api.ts';
import { type DaemonAccess, freshView, PaneFollower, type PaneWithLog } from './follow-pane.ts';
import { ApiError, hasStatus } from './http.ts';
import { pause } from './timing.ts';
import { endingIn, gapOverCommand, lastWork, QUIET_MS, type WaitRange, type WaitResult } from './wait/ending.ts';
import { OutputSearch } from './wait/output-search.ts';

const RETRY_MS = 250;
/** How often a daemon that is there may fail to answer. One that is stopping does so for a moment. */
const MAX_REFUSALS = 4;

export interface WaitRequest extends WaitRange {
  paneId: string;
  /** Ends the wait once it is true of some of the current command's output. */
  isSought?(output: string): boolean;
  timeoutMs?: number;
  /** Makes the wait fail with its reason. */
  signal?: AbortSignal;
  onView?(view: PaneWithLog): void;
}

/** Resolves when a pane's command or turn ends, it asks something, prints what is sought or closes, or the time is up. */
export async function waitForPane(daemon: DaemonAccess, request: WaitRequest): Promise<WaitResult> {
  const wait = new Wait(daemon, request);
  const { reason, event } = await wait.run();
  return { reason, event };
}

/** The last command or step of a turn. A command that printed for long has left the log, but not the archive. */
export async function lastWorkOf(api: Api, view: PaneWithLog): Promise<LogEvent | null> {
  const { pane_id, log_id, tool } = view.pane;
  const logged = lastWork(view);
  if (logged || isAgentName(tool) || view.isWhole || gapOverCommand(view.events)) return logged ?? null;
  const { events } = await api.history({ pane: pane_id, kind: 'command', limit: 1 }).catch(() => ({ events: [] }));
  return events.find((event) => event.log_id === log_id) ?? null;
}

class Wait {
  readonly #startedAt = Date.now();
  readonly #deadline: number;
  readonly #search: OutputSearch | undefined;
  #range: WaitRange;
  #follower: PaneFollower | undefined;

  constructor(
    private readonly daemon: DaemonAccess,
    private readonly request: WaitRequest,
  ) {
    const { after, isExact, isSought, timeoutMs = Number.POSITIVE_INFINITY } = request;
    this.#deadline = performance.now() + timeoutMs;
    this.#search = isSought && new OutputSearch(daemon.api, isSought);
    this.#range = { after, isExact };
  }

  async run(): Promise<WaitResult> {
    const { signal, after = 0 } = this.request;
    const cancel = (): void => this.#follower?.stop(signal?.reason);
    signal?.addEventListener('abort', cancel);
    try {
      const first = await this.#firstView();
      const { pane_id, events_seq } = first.pane;
      if (after > events_seq) {
        throw new ApiError(
          400,
          'bad_after',
          `The log of pane ${pane_id} has only reached ${events_seq}, not ${after}.`,
        );
      }
      return await this.#follow(first);
    } finally {
      signal?.removeEventListener('abort', cancel);
      this.#follower?.stop();
    }
  }

  /** The daemon may be restarting at just this moment. */
  async #firstView(): Promise<PaneWithLog> {
    for (let refusals = 0; ; await pause(RETRY_MS, this.request.signal ?? new AbortController().signal)) {
      try {
        return await this.#refresh();
      } catch (error) {
        this.request.signal?.throwIfAborted();
        if (!hasStatus(error, 0) && !hasStatus(error, 401)) throw error;
        const daemon = await this.daemon.reconnect(Date.now() - this.#startedAt);
        if (daemon === 'gone' || (daemon === 'found' && ++refusals > MAX_REFUSALS)) throw error;
      }
    }
  }

  async #follow(first: PaneWithLog): Promise<WaitResult> {
    const { paneId, signal } = this.request;
    for (let view = first; ; ) {
      signal?.throwIfAborted();
      const verdict = await this.#judge(view, view === first).catch(retryIfPassing);
      if (typeof verdict !== 'number') return verdict;
      const leftMs = this.#deadline - performance.now();
      if (leftMs <= 0) return { reason: 'timeout', event: this.#unfinished(view) };

      signal?.throwIfAborted();
      this.#follower ??= new PaneFollower(this.daemon, paneId);
      const next = await this.#follower.next(Math.min(verdict, leftMs));
      if (next === 'gone') return { reason: 'closed', event: null };
      if (next === 'quiet') continue;
      this.#noteRestart(view, next);
      view = next;
    }
  }

  /** The result, or else how long this view can stand before it has to be judged again. */
  async #judge(view: PaneWithLog, isSettled: boolean): Promise<WaitResult | number> {
    const { after, isExact } = this.#range;
    this.request.onView?.(view);
    const ending = endingIn(view, this.#range);
    const found = await this.#search?.findIn(view, after);
    if (found) return { reason: 'text', ...found };
    if (!ending) return Number.POSITIVE_INFINITY;

    if (ending.needsQuiet) {
      if (this.#follower?.isCurrent === false) return RETRY_MS;
      const { last_activity_at, state_since } = view.pane;
      const quietSince = Math.max(last_activity_at ?? state_since, after === undefined ? 0 : this.#startedAt);
      const leftMs = quietSince + QUIET_MS - Date.now();
      if (leftMs > 0) return Math.min(leftMs, QUIET_MS);
    }
    if (ending.reason !== 'done') return ending;
    // A command that was typed ahead starts as this one ends, and is the one to wait for.
    if (!isSettled && !isExact && !isAgentName(view.pane.tool)) {
      return this.#judge(await this.#refresh({ isTypedAhead: true }), true);
    }
    if (ending.event || lastWork(view)) return ending;
    return { reason: 'done', event: await this.#evictedCommand(view) };
  }

  async #evictedCommand(view: PaneWithLog): Promise<LogEvent | null> {
    const { after = -1 } = this.#range;
    return view.pane.events_seq > after ? lastWorkOf(this.daemon.api, view) : null;
  }

  #unfinished(view: PaneWithLog): LogEvent | null {
    return view.pane.activity === 'idle' ? null : (lastWork(view) ?? null);
  }

  /** A daemon that was killed counts from an earlier number, and a new log from 0. */
  #noteRestart({ pane: before }: PaneWithLog, { pane }: PaneWithLog): void {
    if (this.#range.after === undefined || (pane.log_id === before.log_id && pane.events_seq >= before.events_seq))
      return;
    this.#range = before.activity === 'idle' ? { ...this.#range, after: pane.events_seq } : {};
  }

  #refresh({ isTypedAhead = false } = {}): Promise<PaneWithLog> {
    return freshView(this.daemon.api, this.request.paneId, this.request.signal, { isTypedAhead });
  }
}

/** The follower deals with a daemon that is away and a pane that has gone. */
function retryIfPassing(error: unknown): number {
  if ([0, 401, 404, 503].some((status) => hasStatus(error, status))) return RETRY_MS;
  throw error;
}
