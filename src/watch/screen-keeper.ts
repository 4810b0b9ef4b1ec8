import type { SnapshotRing } from '../log/snapshot-ring.ts';
import { hashRows, steadyText } from '../screen/fingerprint.ts';
import type { Screen } from '../screen/screen.ts';

/** Puts each distinct screen of a pane in its ring. */
export class ScreenKeeper {
  /** Of the last screen seen. */
  fingerprint = '';
  #last: { otherRows: string; cursorRow: string } | null = null;

  constructor(private readonly ring: SnapshotRing) {}

  /** Says whether the screen was a new one. */
  note(screen: Screen, now: number): boolean {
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
    this.ring.add(screen, now);
    return true;
  }
}
