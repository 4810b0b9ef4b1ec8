import type { Clock } from '../util/clock.ts';
import { Queue } from '../util/queue.ts';
import type { Checkpoints } from './checkpoint.ts';
import type { PaneCheckpoint } from './schemas.ts';

const DELAY_MS = 1000;
/** When many panes are busy, each is saved less often. */
const DELAY_PER_PANE_MS = 100;

interface SavablePane {
  readonly id: string;
  /** Null while there is nothing to save. */
  checkpoint(): PaneCheckpoint | null;
}

/** Saves the panes that changed, soon after they do, one write at a time. */
export class Checkpointer {
  readonly #due = new Set<SavablePane>();
  #cancelTimer: (() => void) | null = null;
  readonly #queue = new Queue();
  #isFailing = false;
  #lastCount = 0;

  constructor(
    private readonly checkpoints: Pick<Checkpoints, 'save' | 'remove'>,
    private readonly clock: Clock,
    private readonly onError: (error: unknown) => void,
    /** A restart goes on from the later of the two, so a checkpoint ahead of a slow archive would leave a hole in it. */
    private readonly flushArchive: () => Promise<void> | undefined,
  ) {}

  noteChange(pane: SavablePane): void {
    this.#due.add(pane);
    const delayMs = Math.max(DELAY_MS, this.#lastCount * DELAY_PER_PANE_MS);
    this.#cancelTimer ??= this.clock.after(delayMs, () => this.flush());
  }

  remove(paneId: string): Promise<void> {
    return this.#enqueue(() => this.checkpoints.remove(paneId));
  }

  /** As `remove`, but it fails if the file stays. */
  erase(paneId: string): Promise<void> {
    return this.#queue.run(() => this.checkpoints.remove(paneId));
  }

  flush(): Promise<void> {
    this.#cancelTimer?.();
    this.#cancelTimer = null;
    return this.#enqueue(async () => {
      const due = [...this.#due].map((pane) => ({ pane, checkpoint: pane.checkpoint() }));
      this.#due.clear();
      this.#lastCount = due.length;
      await this.flushArchive();
      try {
        for (const { pane, checkpoint } of due.toReversed()) {
          due.pop();
          if (checkpoint) await this.checkpoints.save(pane.id, checkpoint);
        }
      } finally {
        // A failed write leaves the others due.
        for (const { pane } of due) this.#due.add(pane);
      }
      this.#isFailing &&= this.#lastCount === 0;
    });
  }

  /** A disk that stays full is reported once, not every second. */
  #enqueue(work: () => Promise<void>): Promise<void> {
    return this.#queue.run(work).catch((error) => {
      if (!this.#isFailing) this.onError(error);
      this.#isFailing = true;
    });
  }
}
