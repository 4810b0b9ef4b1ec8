import type { LitElement, ReactiveController } from 'lit';

/** No event says that a host page has scrolled, opened a `<details>` or taken a dialog away. */
const LOOK_AGAIN_MS = 500;
/** A sliver of a row cannot be read. */
const MIN_VISIBLE_PX = 30;

/**
 * Tells which of the host's rows a person can see, by their `data-key`, just before each frame is painted. It asks
 * the browser what is at a point of each, so it need not know the ways in which a page can hide things.
 */
export class VisibleRows implements ReactiveController {
  #frame: number | undefined;
  #timer: ReturnType<typeof setInterval> | undefined;

  constructor(
    private readonly host: LitElement,
    private readonly onLook: (keys: string[]) => void,
  ) {
    host.addController(this);
  }

  lookSoon(): void {
    this.#frame ??= requestAnimationFrame(() => {
      this.#frame = undefined;
      if (this.host.hasUpdated) this.onLook(this.#visibleKeys());
    });
  }

  hostConnected(): void {
    this.#timer = setInterval(() => this.lookSoon(), LOOK_AGAIN_MS);
  }

  hostUpdated(): void {
    this.lookSoon();
  }

  hostDisconnected(): void {
    clearInterval(this.#timer);
  }

  #visibleKeys(): string[] {
    const root = this.host.renderRoot as ShadowRoot;
    const view = root.querySelector('.scroller')?.getBoundingClientRect();
    const isTransparent = this.host.checkVisibility?.({ checkOpacity: true }) === false;
    if (!view || document.hidden || isTransparent) return [];

    const isVisible = (row: Element): boolean => {
      const box = row.getBoundingClientRect();
      const top = Math.max(box.top, view.top, 0);
      const bottom = Math.min(box.bottom, view.bottom, window.innerHeight);
      if (bottom - top < MIN_VISIBLE_PX) return false;
      // Left of the middle, where the text is and the floating button is not.
      return row.contains(root.elementFromPoint(box.left + box.width / 4, (top + bottom) / 2));
    };
    return [...root.querySelectorAll('[data-key]')].filter(isVisible).map((row) => row.getAttribute('data-key') ?? '');
  }
}
