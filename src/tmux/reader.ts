import { type Capture, captureScript, MAX_ROWS_PER_CAPTURE, parseCaptures, type RowRequest } from './capture.ts';
import { LISTING_COMMANDS, type Listing, parseListing } from './listing.ts';
import { ScriptRunner } from './script-runner.ts';

/** A capture's screen and commands cost tmux about as much as this many rows. */
const BASE_ROWS = 200;
/** A call itself costs tmux more with every pane that it has, so even full-sized reads share one, for a stall of 10 ms. */
const MAX_ROWS_PER_BATCH = 5 * MAX_ROWS_PER_CAPTURE;

interface Pending {
  request: RowRequest;
  resolve(capture: Capture | null): void;
  reject(error: unknown): void;
}

/** Reads a tmux server without attaching to it. Captures asked for at about the same time share one call. */
export class TmuxReader {
  readonly #runner: ScriptRunner;
  readonly #pending: Pending[] = [];
  #isDraining = false;
  #last: { output: string; listing: Listing | null } = { output: '', listing: null };

  constructor(socket: string) {
    this.#runner = new ScriptRunner(socket);
  }

  /** The very same object as last time if nothing changed; null if no server answers. */
  async list(): Promise<Listing | null> {
    const output = await this.#runner.runList(LISTING_COMMANDS);
    if (output !== this.#last.output) this.#last = { output, listing: parseListing(output) };
    return this.#last.listing;
  }

  /** Null when the pane is gone. */
  capture(request: RowRequest): Promise<Capture | null> {
    return new Promise((resolve, reject) => {
      this.#pending.push({ request, resolve, reject });
      if (this.#isDraining) return;
      this.#isDraining = true;
      setImmediate(() => this.#drain());
    });
  }

  close(): void {
    this.#runner.close();
  }

  async #drain(): Promise<void> {
    while (this.#pending.length > 0) {
      const batch = this.#takeBatch();
      const requests = batch.map(({ request }) => request);
      const version = this.#last.listing?.version ?? '';
      try {
        const output = await this.#runner.run(requests.map((request) => captureScript(request, version)).join('\n'));
        const captures = parseCaptures(output, requests);
        for (const [index, { resolve }] of batch.entries()) resolve(captures[index] ?? null);
      } catch (error) {
        for (const { reject } of batch) reject(error);
      }
    }
    this.#isDraining = false;
  }

  #takeBatch(): Pending[] {
    let rows = 0;
    const overflow = this.#pending.findIndex(({ request }, index) => {
      rows += this.#likelyRows(request);
      return index > 0 && rows > MAX_ROWS_PER_BATCH;
    });
    return this.#pending.splice(0, overflow === -1 ? this.#pending.length : overflow);
  }

  #likelyRows({ pane, rows }: RowRequest): number {
    const listed = this.#last.listing?.panes.find(({ id }) => id === pane);
    return Math.min(rows, listed?.historySize ?? rows) + BASE_ROWS;
  }
}
