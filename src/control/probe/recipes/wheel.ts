import type { Screen } from '../../../screen/screen.ts';
import type { Input } from '../../../tmux/keyboard.ts';
import { agentOf, readAgent } from '../../reading.ts';
import { styledRows } from '../../tty.ts';
import type { Recipe, Subject, Trail } from '../recipe.ts';
import { notchesPerHalfPage, stitch } from '../stitch.ts';
import { AT_REST, conversationRows, isAtEmptyInput } from './agent.ts';

const PAGES = 200;
const BUTTONS = { up: 64, down: 65 };

export const wheel: Recipe = {
  reads: "the agent's earlier pages",
  suits: ({ status }) => agentOf(status) !== undefined && !status.conversation,
  preconditions: [
    ...AT_REST,
    {
      holds: ({ takesMouse }) => takesMouse,
      otherwise: "the agent does not listen to the mouse. Codex does only if it starts with tmux's mouse option on",
    },
    {
      holds: ({ screen, status }) => Boolean(readAgent(screen, status)?.blocks),
      otherwise: 'someone has scrolled the agent back',
    },
  ],
  expects: (screen, { found }) => isAtEmptyInput(screen, found.status),
  steps: [
    // One notch shows how far this agent scrolls.
    { press: ({ found }) => turn('up', 1, found) },
    { press: (trail) => turn('up', stride(trail), trail.found), limit: PAGES, patience: 4 },
  ],
  // Not every agent shows that it was scrolled back, so go to the bottom, and then up again if that was not the place.
  wayBack: [
    { press: (trail) => turn('down', 4 * stride(trail), trail.found), limit: PAGES, patience: 2 },
    { press: ({ found }) => turn('up', 1, found), until: isWhereFound, limit: PAGES },
  ],
  view: (screen, { found }) => conversationRows(screen, found.status),
  harvest(trail) {
    const messages = readAgent(wholeConversation(trail), trail.found.status)?.messages ?? [];
    return { messages: messages.flatMap(({ kind, text }) => (kind === 'error' ? [] : [{ kind, text }])) };
  },
};

/** Mouse reports from near the top left, which is conversation in every agent. */
function turn(direction: keyof typeof BUTTONS, notches: number, { screen }: Subject): Input {
  const [column, row] = [screen.width, screen.height].map((size) => Math.ceil(size / 4));
  return { typed: `\x1b[<${BUTTONS[direction]};${column};${row}M`.repeat(notches) };
}

function stride({ found: { screen, status }, frames: [nudged = screen] }: Trail): number {
  return notchesPerHalfPage(conversationRows(screen, status), conversationRows(nudged, status));
}

/** The lower rows are left out: some agents put a tip there, and take it away once they are scrolled. */
function isWhereFound(screen: Screen, { found }: Trail): boolean {
  const before = conversationRows(found.screen, found.status);
  const now = conversationRows(screen, found.status);
  return before.slice(0, Math.ceil(before.length / 2)).every((row, y) => row === now[y]);
}

/** One screen as tall as all the pages together. */
function wholeConversation(trail: Trail): Screen {
  const { screen, status } = trail.found;
  const lastMove = trail.frames.findLastIndex((frame, index) => !hasSameRows(frame, trail.frames[index - 1] ?? screen));
  const screens = [screen, ...trail.frames.slice(0, lastMove + 1)];
  const notches = stride(trail);
  const strips = stitch(
    screens.map((page, index) => ({ rows: conversationRows(page, status), notches: index > 1 ? notches : 1 })),
  );
  const rows = strips.flatMap(({ page, from, to }) => screens[page]?.rows.slice(from, to) ?? []);
  const styled = strips.flatMap(({ page, from, to }) => styledRows(screens[page] ?? screen, from, to));
  const cursor = { ...screen.cursor, y: screen.cursor.y + rows.length - screen.rows.length };
  return { ...screen, rows, styled, cursor, height: rows.length };
}

function hasSameRows(left: Screen, right: Screen): boolean {
  return left.rows.join('\n') === right.rows.join('\n');
}
