import type { PaneStore } from '../log/pane-store.ts';
import { Refusal } from '../protocol/refusal.ts';

/** A route that needs tmux would otherwise hang for as long as tmux does. */
export function requireTmux(store: PaneStore): void {
  if (store.isStale) throw new Refusal(503, 'stale', 'tmux is not answering. Try again.');
}
