import type { ReactiveController, ReactiveControllerHost } from 'lit';
import { SETTLE_MS } from '../../src/client/settling.ts';
import type { Question } from '../../src/protocol/types.ts';

/** Says whether the question that an element draws has been there for long enough to be read. */
export class Settling implements ReactiveController {
  isSettled = true;
  #questionId: string | undefined;
  #timer: number | undefined;

  constructor(private readonly host: ReactiveControllerHost & { question: Question | null }) {
    host.addController(this);
  }

  hostUpdate(): void {
    if (this.host.question?.id === this.#questionId) return;
    this.#questionId = this.host.question?.id;
    this.isSettled = false;
    clearTimeout(this.#timer);
    this.#timer = window.setTimeout(() => {
      this.isSettled = true;
      this.host.requestUpdate();
    }, SETTLE_MS);
  }
}
