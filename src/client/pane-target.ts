import type { Pane } from '../protocol/types.ts';

const ID = /^%?\d+$/;
/** tmux allows neither a colon nor a dot in a session's name. */
const ADDRESS = /^([^:.]+)(?::(.*?)(?:\.(\d+))?)?$/;
const EXPECTED = 'Give a pane id such as %3, or an address such as work:0 or work:0.1.';

/** The pane that an id or an address names: `%3`, `3`, `work`, `work:0`, `work:api.1`. An id need not be listed. */
export function resolvePaneTarget(target: string, panes: Iterable<Pane>): { paneId: string } | { problem: string } {
  if (ID.test(target)) return { paneId: `%${Number(target.replace('%', ''))}` };
  const [, session, window, index] = ADDRESS.exec(target) ?? [];
  const matches = [...panes].filter(
    (pane) =>
      !pane.closed &&
      pane.session === session &&
      (!window || window === String(pane.window_index) || window === pane.window_name) &&
      (index === undefined || Number(index) === pane.pane_index),
  );
  const [only, ...others] = matches;
  if (!only) return { problem: `No watched pane is called “${target}”. ${EXPECTED}` };
  if (others.length === 0) return { paneId: only.pane_id };
  const addresses = matches.map((pane) => `${pane.session}:${pane.window_index}.${pane.pane_index}`);
  return { problem: `“${target}” has ${matches.length} panes. Name one of them: ${addresses.join(', ')}.` };
}
