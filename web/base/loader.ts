import { html, nothing, type ReactiveControllerHost } from 'lit';
import { messageOf } from '../../src/protocol/refusal.ts';

/** One request's progress, for an element to draw. Only the latest request counts. */
export class Loader<Value> {
  value: Value | undefined;
  error: unknown;
  #request: Promise<Value> | undefined;

  constructor(private readonly host: ReactiveControllerHost) {}

  get isLoading(): boolean {
    return this.#request !== undefined;
  }

  /** The old value stays until the new one comes. */
  async load(request: Promise<Value>): Promise<void> {
    this.#request = request;
    this.error = undefined;
    this.host.requestUpdate();
    const [result] = await Promise.allSettled([request]);
    if (this.#request !== request) return;
    this.#request = undefined;
    if (result.status === 'fulfilled') this.value = result.value;
    else this.error = result.reason;
    this.host.requestUpdate();
  }

  clear(): void {
    this.#request = undefined;
    this.value = undefined;
    this.error = undefined;
    this.host.requestUpdate();
  }

  render(draw: (value: Value) => unknown): unknown {
    if (this.error) return problem(messageOf(this.error));
    if (this.value !== undefined) return draw(this.value);
    return this.isLoading ? html`<p class="note" role="status">Loading…</p>` : nothing;
  }
}

export function problem(message: string): unknown {
  return message ? html`<p class="note problem" role="alert">${message}</p>` : nothing;
}
