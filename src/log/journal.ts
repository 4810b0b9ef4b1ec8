import { Refusal } from '../protocol/refusal.ts';
import type { StreamMessage } from '../protocol/types.ts';
import { randomId } from '../text/text.ts';

const MAX_ENTRIES = 4000;
const MAX_CHARACTERS = 1_500_000;

/** A message, serialised once for all its readers. */
export interface JournalEntry {
  cursor: string;
  type: StreamMessage['type'];
  json: string;
  /** The pane of an `event` message, for readers that want only one pane's. */
  eventOf: string | null;
  /** The pane whose text it may hold. */
  textOf: string | null;
}

/** The newest stream messages, so that a reader can resume exactly where it stopped. */
export class StreamJournal {
  readonly #boot = randomId();
  #entries: JournalEntry[] = [];
  #count = 0;
  #characters = 0;

  get cursor(): string {
    return `${this.#boot}-${this.#count}`;
  }

  add(message: StreamMessage): JournalEntry {
    this.#count++;
    const entry = this.entryFor(message);
    this.#entries.push(entry);
    this.#characters += entry.json.length;
    while (this.#entries.length > MAX_ENTRIES || this.#characters > MAX_CHARACTERS) {
      this.#characters -= this.#entries.shift()?.json.length ?? 0;
    }
    return entry;
  }

  /** A message for one reader, at the present cursor. */
  entryFor({ type, data }: StreamMessage): JournalEntry {
    const textOf = type === 'event' || type === 'pane' ? data.pane_id : null;
    return { cursor: this.cursor, type, json: JSON.stringify(data), eventOf: type === 'event' ? textOf : null, textOf };
  }

  /** Each message with a pane's text becomes a `reset` of that pane, so that every cursor still holds. */
  forget(paneId: string): void {
    const reset = this.entryFor({ type: 'reset', data: { pane_id: paneId } });
    this.#entries = this.#entries.map((entry) =>
      entry.textOf === paneId ? { ...reset, cursor: entry.cursor } : entry,
    );
    this.#characters = this.#entries.reduce((sum, { json }) => sum + json.length, 0);
  }

  /** What a reader at a cursor has missed: a `reset` if the cursor has aged out or is from another run. */
  since(cursor: string): JournalEntry[] {
    const [, boot, count] = /^([\da-f]{12})-(\d{1,15})$/.exec(cursor) ?? [];
    if (count === undefined) {
      throw new Refusal(400, 'bad_cursor', 'The cursor is not one that /api/state or the stream gave.');
    }
    const missed = this.#count - Number(count);
    const isHeld = boot === this.#boot && missed >= 0 && missed <= this.#entries.length;
    return isHeld
      ? this.#entries.slice(this.#entries.length - missed)
      : [this.entryFor({ type: 'reset', data: { pane_id: null } })];
  }
}
