import { type CSSResultGroup, LitElement } from 'lit';
import type { Observable } from '../../src/client/observable.ts';
import { controls } from './controls.styles.ts';

/** The base of every element: the common styles, and subscriptions that end when it leaves the page. */
export class ViewElement extends LitElement {
  static override styles: CSSResultGroup = controls;

  #cleanups: (() => void)[] = [];

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    for (const cleanup of this.#cleanups.splice(0)) cleanup();
  }

  protected onDisconnect(cleanup: () => void): void {
    this.#cleanups.push(cleanup);
  }

  protected watch(model: Observable): void {
    this.onDisconnect(model.subscribe(() => this.requestUpdate()));
  }

  protected listen<Received extends Event>(target: EventTarget, type: string, handle: (event: Received) => void): void {
    target.addEventListener(type, handle as EventListener);
    this.onDisconnect(() => target.removeEventListener(type, handle as EventListener));
  }
}
