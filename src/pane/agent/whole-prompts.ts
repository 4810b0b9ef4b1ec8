import type { ConversationRef, Entry, FullEntry } from '../../agents/agent.ts';
import { forgottenAt, type PaneContext } from './context.ts';

/** Reads a transcript's prompts in full. That may mean reading far back, so no poll waits: a later one reports them. */
export class WholePrompts {
  readonly #read: FullEntry[] = [];
  #isClosed = false;

  constructor(private readonly context: PaneContext) {}

  request(conversation: ConversationRef, count: number, isWanted: (entry: Entry) => boolean): void {
    const { host } = this.context;
    const keep = (prompts: FullEntry[]) => {
      if (this.#isClosed || prompts.length === 0) return;
      this.#read.push(...prompts);
      host.pollSoon();
    };
    // A store that cannot be read now also fails the next poll, which reports it.
    host.transcripts
      .read(conversation)
      .select(count, isWanted)
      .then(keep, () => {});
  }

  /** Passes on those that have been read since the last poll. */
  report(): void {
    const kept = this.#read.splice(0).filter(({ ts }) => (ts ?? 0) >= (forgottenAt(this.context) ?? 0));
    if (kept.length === 0) return;
    this.context.host.agents.onPrompts(kept.map(({ id, ts, body }) => ({ source: 'transcript', id, ts, text: body })));
  }

  close(): void {
    this.#isClosed = true;
  }
}
