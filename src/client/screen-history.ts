import { messageOf } from '../protocol/refusal.ts';
import type { HistoryEnd, Snapshot, SnapshotSummary } from '../protocol/responses.ts';
import type { Client } from './client.ts';
import { Observable } from './observable.ts';
import { Throttle } from './timing.ts';

const REFRESH_REST_MS = 400;
/** The stream does not report every redraw, so the live screen is also asked for: less often while it stays the same. */
const LOOK_AGAIN_MS = { first: 1000, longest: 30_000 };
const SCRUB_REST_MS = 40;
const SCROLLBACK_PAGE = 200;

/** A pane's screen: live, or as an earlier snapshot had it, and the raw scrollback above it. */
export class ScreenHistory extends Observable {
  /** Oldest first. */
  snapshots: SnapshotSummary[] = [];
  screen: Snapshot | undefined;
  /** The lines above the live screen that have been loaded, oldest first. */
  scrollback: string[] = [];
  /** Set once there is no more scrollback to load. */
  scrollbackEnd: Pick<HistoryEnd, 'message'> | undefined;
  isLoadingScrollback = false;
  error = '';

  #chosenId: string | undefined;
  #earlier: string | undefined;
  /** The live screen when it was last asked for. */
  #newest = '';
  #lookAgainMs = LOOK_AGAIN_MS.first;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #refreshing = new Throttle(REFRESH_REST_MS, () => this.#attempt(() => this.#refresh()));
  #scrubbing = new Throttle(SCRUB_REST_MS, () => this.#attempt(() => this.#loadChosen()));
  #unsubscribe: (() => void) | undefined;

  constructor(
    private readonly client: Client,
    private readonly paneId: string,
  ) {
    super();
    const livePane = () => (client.liveness === 'live' ? client.panes.get(paneId) : undefined);
    let known = livePane();
    this.#unsubscribe = client.subscribe(() => {
      const pane = livePane();
      if (pane && pane !== known) this.refresh();
      known = pane;
    });
    this.refresh();
  }

  /** An index into `snapshots`, or their count for the live screen. */
  get position(): number {
    if (this.#chosenId === undefined) return this.snapshots.length;
    return Math.max(
      0,
      this.snapshots.findIndex(({ id }) => id === this.#chosenId),
    );
  }

  get isInScrollback(): boolean {
    return this.#chosenId === undefined && (this.scrollback.length > 0 || this.isLoadingScrollback);
  }

  /** False too while scrollback is loaded: the screen then holds still, so that the two stay joined. */
  get isLive(): boolean {
    return this.#chosenId === undefined && !this.isInScrollback;
  }

  /** Shows a snapshot, or past the last one the live screen, and lets go of the scrollback. */
  moveTo(position: number): void {
    this.#chosenId = this.snapshots[Math.max(0, position)]?.id;
    this.scrollback = [];
    this.scrollbackEnd = undefined;
    this.#earlier = undefined;
    this.#scrubbing.request();
    this.refresh();
    this.changed();
  }

  /** Adds a page above what is shown, first going back to the newest screen if an older one was chosen. */
  async loadScrollback(): Promise<void> {
    if (this.isLoadingScrollback || this.scrollbackEnd) return;
    this.isLoadingScrollback = true;
    this.#chosenId = undefined;
    this.changed();
    await this.#attempt(async () => {
      const before = this.#earlier;
      const [page] = await Promise.all([
        this.client.api.scrollback(this.paneId, before, SCROLLBACK_PAGE),
        before === undefined && this.#loadChosen(),
      ]);
      if (this.#chosenId !== undefined || this.#earlier !== before) return;
      this.scrollback = [...page.lines, ...this.scrollback];
      this.#earlier = page.earlier ?? undefined;
      if (page.earlier === null) this.scrollbackEnd = page.end ?? { message: 'This is all that tmux holds.' };
    });
    this.isLoadingScrollback = false;
    this.refresh();
    this.changed();
  }

  refresh(): void {
    this.#lookAgainMs = LOOK_AGAIN_MS.first;
    this.#refreshing.request();
  }

  dispose(): void {
    this.#unsubscribe?.();
    this.#unsubscribe = undefined;
    this.#refreshing.stop();
    this.#scrubbing.stop();
    clearTimeout(this.#timer);
  }

  async #refresh(): Promise<void> {
    clearTimeout(this.#timer);
    const { api } = this.client;
    const screen = await api.snapshot(this.paneId);
    // The daemon keeps a screen a moment after it is drawn, so the list can grow while the screen stays the same.
    const snapshots = await api.snapshots(this.paneId);
    const isSame = snapshots.at(-1)?.id === this.snapshots.at(-1)?.id && screen.styled.join('\n') === this.#newest;
    this.#newest = screen.styled.join('\n');
    this.snapshots = snapshots;
    if (this.isLive) this.screen = screen;
    this.#lookAgainMs = isSame ? Math.min(this.#lookAgainMs * 1.5, LOOK_AGAIN_MS.longest) : LOOK_AGAIN_MS.first;
    if (this.#unsubscribe && this.client.liveness === 'live') {
      this.#timer = setTimeout(() => this.#refreshing.request(), this.#lookAgainMs);
    }
  }

  async #loadChosen(): Promise<void> {
    const id = this.#chosenId;
    const screen = await this.client.api.snapshot(this.paneId, id);
    if (id === this.#chosenId) this.screen = screen;
  }

  async #attempt(task: () => Promise<void>): Promise<void> {
    try {
      await task();
      this.error = '';
    } catch (error) {
      this.error = messageOf(error);
    }
    this.changed();
  }
}
