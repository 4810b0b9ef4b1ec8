import type { AgentName } from '../../protocol/types.ts';
import type { Screen } from '../screen.ts';
import type { Markers } from './markers.ts';
import { type AgentLayout, layoutOf } from './read.ts';

/** The agent that is live on a screen, for when its process is out of sight. */
export function recogniseAgent(screen: Screen, known: readonly Markers[]): AgentName | null {
  const live = known
    .filter((markers) => isHinted(screen, markers))
    .map((markers) => layoutOf(screen, markers))
    .filter((layout) => isLive(layout, screen));
  const signed = live.find(isSigned) ?? live.find(({ markers }) => markers.title?.test(screen.title));
  return signed?.markers.agent ?? null;
}

/** Whether an input box that is drawn in one of these ways takes keys now. */
export function showsInputBox(screen: Screen, ways: readonly Markers[]): boolean {
  return ways.map((markers) => layoutOf(screen, markers)).some((layout) => layout.input && isLive(layout, screen));
}

/**
 * Whether the agent that was on a screen is gone. `likely` may also be a frame half drawn, so look again to be sure.
 */
export function hasLeft(screen: Screen, ways: readonly Markers[]): 'no' | 'likely' | 'surely' {
  const layouts = ways.map((markers) => layoutOf(screen, markers));
  if (layouts.some((layout) => isLive(layout, screen))) return 'no';
  const { rows, cursor } = screen;
  if (rows.slice(cursor.y + 1).some(Boolean)) return 'no';
  const lastWords = rows.slice(Math.max(0, cursor.y - 6), cursor.y + 1).join('\n');
  if (ways.some(({ exitText }) => exitText.test(lastWords))) return 'surely';
  return screen.alternate && ways.some(({ title }) => title?.test(screen.title)) ? 'no' : 'likely';
}

/** An agent that exits may leave its last frame behind, but then the cursor is under it, after other words. */
function isLive({ markers, page, input, dialog }: AgentLayout, { cursor }: Screen): boolean {
  const bottom = dialog?.bottom ?? input?.bottom;
  if (bottom === undefined) return false;
  if (input?.hasCursor) return true;
  // After its parting words, a border is the start of a shell's prompt, and a cursor above is on its way to a clear.
  if (markers.exitText.test(page.rows.slice(bottom + 1).join('\n'))) return false;
  if (cursor.y <= bottom) return true;
  const lastRow = page.rows.at(-1) ?? '';
  return page.rows.length - 1 === bottom || markers.signature.test(lastRow) || /^[\s─╰╯┃]+$/.test(lastRow);
}

/** Every screen of every pane comes here, so most must be turned away cheaply. */
function isHinted({ rows, title }: Screen, { signature, banner, title: ownTitle }: Markers): boolean {
  return Boolean(ownTitle?.test(title)) || rows.some((row) => signature.test(row) || banner.test(row));
}

function isSigned({ markers, page, input, dialog }: AgentLayout): boolean {
  const own = page.rows.slice(input?.top ?? dialog?.top);
  return own.some((row) => markers.signature.test(row)) || page.rows.some((row) => markers.banner.test(row));
}
