import { rm } from 'node:fs/promises';
import type { StateFile } from '../state/state-file.ts';
import { hashText } from '../text/text.ts';
import { Queue } from '../util/queue.ts';
import type { PaneFiles } from './pane-files.ts';
import { PromptHistory } from './prompt-history.ts';
import { advanceRecord, isForeign, sessionFile } from './session-record.ts';
import type { HookCall, SessionRecord } from './types.ts';

/** The copies of a hook that is registered more than once start together. */
const ECHO_MS = 1000;
const RECENT_CALLS = 32;

/** One pane's session record and prompt history. */
export class PaneHookStore {
  readonly history: PromptHistory;
  /** Every write waits its turn here. */
  readonly queue = new Queue();
  record: SessionRecord | null = null;
  readonly #file: StateFile<SessionRecord>;
  #recent: Pick<HookCall, 'id' | 'ts' | 'digest'>[] = [];

  constructor(files: PaneFiles, paneId: string) {
    this.history = new PromptHistory(files.prompts(paneId));
    this.#file = sessionFile(files.session(paneId));
  }

  async load(): Promise<'ok' | 'missing' | 'corrupt' | 'newer'> {
    const stored = await this.#file.inspect();
    if (stored.status === 'ok') this.record = stored.value;
    return stored.status;
  }

  /** Moves the record on, and gives the calls that are the pane's own. */
  async follow(calls: HookCall[]): Promise<HookCall[]> {
    const own: HookCall[] = [];
    let record = this.record;
    for (const call of calls) {
      if (isForeign(record, call)) continue;
      record = advanceRecord(record, call);
      own.push(call);
    }
    if (record && record !== this.record) await this.#file.write(record);
    this.record = record;
    return own;
  }

  /** The same for every copy of one event. */
  eventId({ id, ts, digest, prompt }: HookCall): string {
    if (prompt) return hashText(prompt.id + prompt.text);
    const first = this.#recent.find((call) => call.digest === digest && Math.abs(call.ts - ts) < ECHO_MS);
    if (!first) this.#recent = [...this.#recent, { id, ts, digest }].slice(-RECENT_CALLS);
    return first?.id ?? id;
  }

  async forget(): Promise<void> {
    this.record = null;
    await Promise.all([this.history.remove(), rm(this.#file.path, { force: true })]);
  }
}
