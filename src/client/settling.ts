import type { Pane } from '../protocol/types.ts';

/** Input this soon after the question changed was meant for whatever was there before. */
export const SETTLE_MS = 400;

type AskingPane = Pick<Pane, 'pane_id' | 'question'>;

/** Follows when each pane's question changed. The one that a pane has at first sight replaced none. */
export class QuestionChanges {
  #last = new Map<string, { id: string | undefined; at: number }>();

  note(panes: Iterable<AskingPane>, now = performance.now()): void {
    const before = this.#last;
    this.#last = new Map();
    for (const { pane_id, question } of panes) {
      const last = before.get(pane_id) ?? { id: question?.id, at: Number.NEGATIVE_INFINITY };
      this.#last.set(pane_id, last.id === question?.id ? last : { id: question?.id, at: now });
    }
  }

  /** Whether this question, or the lack of one, has come too lately to have been read. */
  isTooNew({ pane_id, question }: AskingPane, now = performance.now()): boolean {
    const last = this.#last.get(pane_id);
    return last !== undefined && last.id === question?.id && now - last.at < SETTLE_MS;
  }
}
