import { gapBeside } from './gaps.ts';
import type { RedactedLog } from './write.ts';

/** In characters. It outlasts a lock or a short spell of a full disk, without becoming the daemon's main cost. */
const MAX_SIZE = 4_000_000;
const SIZE_OF_EVENT = 600;

/** What is still to be written, because the archive has a fault. Of what it has no room for, it keeps a gap. */
export class Backlog {
  #logs: RedactedLog[] = [];
  readonly #gaps = new Map<string, RedactedLog>();
  #isAfterDamage = false;

  get isEmpty(): boolean {
    return this.#logs.length === 0 && this.#gaps.size === 0;
  }

  add(logs: RedactedLog[]): void {
    this.#logs.push(...logs);
  }

  /** The next event to be written is the first of a new file. */
  noteDamage(): void {
    this.#isAfterDamage = true;
  }

  /** Hands all of it to `write`, and keeps it if that throws. */
  drain(write: (logs: RedactedLog[]) => void): void {
    const logs = [...this.#gaps.values(), ...this.#logs];
    const first = logs.find(({ events }) => events.length > 0);
    const damage = this.#isAfterDamage && first ? [gapFor(first, 'damaged')] : [];
    write([...damage, ...logs]);
    this.#isAfterDamage &&= !first;
    this.#gaps.clear();
    this.#logs = [];
  }

  /** Gives up the oldest, until the rest fits. */
  trim(): void {
    for (let size = this.#logs.reduce((sum, log) => sum + sizeOf(log), 0); size > MAX_SIZE; ) {
      const lost = this.#logs.shift() as RedactedLog;
      size -= sizeOf(lost);
      if (lost.events.length > 0 && !this.#gaps.has(lost.logId)) this.#gaps.set(lost.logId, gapFor(lost, 'unarchived'));
    }
  }

  /** Lets go of what was forgotten before it could be written. */
  drop(isForgotten: (log: RedactedLog) => boolean): void {
    this.#logs = this.#logs.filter((log) => !isForgotten(log));
    for (const [logId, gap] of this.#gaps) if (isForgotten(gap)) this.#gaps.delete(logId);
  }
}

function gapFor(log: RedactedLog, reason: 'damaged' | 'unarchived'): RedactedLog {
  const gaps = log.events.slice(0, 1).map((first) => gapBeside(log.logId, first, reason));
  const events = gaps.map((gap) => ({ ...gap, isWhole: true, isCut: false }));
  return { ...log, state: undefined, removed: [], events };
}

function sizeOf({ events, state = '' }: RedactedLog): number {
  const sizes = events.map(({ event, piece = '' }) => event.text.length + (event.body?.length ?? 0) + piece.length);
  return sizes.reduce((sum, size) => sum + size + SIZE_OF_EVENT, state.length);
}
