import type { SnapshotRing } from '../log/snapshot-ring.ts';
import { fingerprint, hashRows, steadyText } from '../screen/fingerprint.ts';
import type { Screen } from '../screen/screen.ts';
import type { Capture } from '../tmux/capture.ts';

/** Puts each distinct screen of a pane in its ring. */
export class ScreenKeeper {
  /** Of the last screen seen. */
  fingerprint = '';
  #parts = '';
  #last: { otherRows: string; cursorRow: string } | null = null;

  constructor(private readonly ring: SnapshotRing) {}

  /** Whether a capture differs from the last one noted only in what moves by itself. */
  isSteady(capture: Capture): boolean {
    return settingOf(capture) === this.#parts && fingerprint(capture.screen.rows) === this.fingerprint;
  }

  /** Says whether the screen was a new one. `keepable` gives as much of it as may be kept. */
  note(capture: Capture, now: number, keepable = (): Screen => capture.screen): boolean {
    const { screen } = capture;
    this.#parts = settingOf(capture);
    const steady = screen.rows.map(steadyText);
    const print = hashRows(steady);
    if (print === this.fingerprint) return false;
    this.fingerprint = print;

    // Typing would fill the ring with a screen for every key.
    const { rows, cursor } = screen;
    const cursorRow = structuredClone(rows[cursor.y] ?? '');
    const otherRows = hashRows(steady.filter((_, y) => y !== cursor.y));
    if (otherRows === this.#last?.otherRows && cursorRow.startsWith(this.#last.cursorRow)) this.ring.dropNewest();
    this.#last = { otherRows, cursorRow };
    this.ring.add(keepable(), now);
    return true;
  }
}

/** What can change while the screen looks the same, as when it scrolls through equal lines. */
function settingOf({ facts, screen, excerpt: { extent } }: Capture): string {
  // Without history, the oldest row is the screen's first, where the spinner may be.
  const oldestKey = extent.historySize > 0 ? extent.oldestKey : '';
  return JSON.stringify([facts, { ...extent, oldestKey }, screen.cursor.y, screen.alternate, steadyText(screen.title)]);
}
