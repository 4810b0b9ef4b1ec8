import type { Screen } from '../../../screen/screen.ts';
import type { PaneInput } from '../../../tmux/keyboard.ts';
import { agentOf, readAgent } from '../../reading.ts';
import { styledRows } from '../../tty.ts';
import type { Frame, ProbedPane, ProbeScreens, ProbeStep, Recipe } from '../recipe.ts';
import { nextNotches, type Page, type Strip, stitch } from '../stitch.ts';
import { AT_REST, conversationRows, isAtEmptyInput } from './agent.ts';

const PAGES = 200;
const BUTTONS = { up: 64, down: 65 };
const TO_BOTTOM: ProbeStep = {
  press: ({ found }) => turn('down', found.screen.height, found),
  limit: PAGES,
  patience: 2,
};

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
  steps: [{ press: (screens) => turn('up', stride(screens), screens.found), limit: PAGES, patience: 4 }],
  // Not every agent shows that it was scrolled back. If the bottom is not the place, it is looked for further up.
  wayBack: [
    TO_BOTTOM,
    { press: ({ found }) => turn('up', 1, found), until: isWhereFound, limit: PAGES },
    { ...TO_BOTTOM, until: isWhereFound },
  ],
  view: (screen, { found }) => conversationRows(screen, found.status),
  readFindings(screens) {
    const pages = pagesOf(screens);
    const strips = stitch(pages);
    const { messages = [] } = readAgent(tallScreen(screens, strips), screens.found.status) ?? {};
    return {
      messages: messages.flatMap(({ kind, text }) => (kind === 'error' ? [] : [{ kind, text }])),
      hasGap: strips[0]?.page !== pages.length - 1,
    };
  },
};

/** Mouse reports from near the top left, which is conversation in every agent. */
function turn(direction: keyof typeof BUTTONS, notches: number, { screen }: ProbedPane): PaneInput {
  const [column, row] = [screen.width, screen.height].map((size) => Math.ceil(size / 4));
  return { typed: `\x1b[<${BUTTONS[direction]};${column};${row}M`.repeat(notches) };
}

function stride({ found, frames }: ProbeScreens): number {
  const [latest, previous = found.screen] = frames.slice(-2).reverse();
  return latest ? nextNotches(conversationRows(previous, found.status), pageOf(latest, found)) : 1;
}

function pageOf(frame: Frame, { status }: ProbedPane): Page {
  const reports = 'typed' in frame.pressed ? frame.pressed.typed : '';
  return { rows: conversationRows(frame, status), notches: reports.split('M').length - 1 };
}

/** The lower rows are left out: some agents put a tip there, and take it away once they are scrolled. */
function isWhereFound(screen: Screen, { found }: ProbeScreens): boolean {
  const before = conversationRows(found.screen, found.status);
  const now = conversationRows(screen, found.status);
  return before.slice(0, Math.ceil(before.length / 2)).every((row, y) => row === now[y]);
}

/** From the screen as it was found to the last that moved. */
function pagesOf({ found, frames }: ProbeScreens): Page[] {
  const first = { rows: conversationRows(found.screen, found.status), notches: 0 };
  const pages = [first, ...frames.map((frame) => pageOf(frame, found))];
  const lastMove = pages.findLastIndex(({ rows }, index) => rows.join('\n') !== pages[index - 1]?.rows.join('\n'));
  return pages.slice(0, lastMove + 1);
}

/** What the agent would show in a pane as tall as its conversation. */
function tallScreen({ found: { screen }, frames }: ProbeScreens, strips: Strip[]): Screen {
  const screenOf = (page: number) => frames[page - 1] ?? screen;
  const rows = strips.flatMap(({ page, from, to }) => screenOf(page).rows.slice(from, to));
  const styled = strips.flatMap(({ page, from, to }) => styledRows(screenOf(page), from, to));
  const cursor = { ...screen.cursor, y: screen.cursor.y + rows.length - screen.rows.length };
  return { ...screen, rows, styled, cursor, height: rows.length };
}
