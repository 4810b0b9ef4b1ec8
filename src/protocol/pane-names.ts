import type { PaneLocation } from './types.ts';

/** As tmux takes it for a target: `work:2`, or in a split window `work:2.1`. */
export function paneAddress(pane: PaneLocation): string {
  return `${pane.session}:${pane.window_index}${placeInSplit(pane)}`;
}

/** Its window's name: `api`, or in a split window `api.1`. */
export function paneLabel(pane: PaneLocation): string {
  return pane.window_name + placeInSplit(pane);
}

function placeInSplit({ pane_index, window_panes = 1 }: PaneLocation): string {
  return window_panes > 1 ? `.${pane_index}` : '';
}
