import type { Screen } from '../../../screen/screen.ts';
import type { Recipe, Trail } from '../recipe.ts';
import { AT_REST, conversationRows, isAtEmptyInput } from './agent.ts';

const PROMPTS = 300;
const HEADING = /^ {1,3}Rewind$/;
const SELECTED = /^ {1,3}❯\s(.*)/;
const END_OF_LIST = '(current)';
const VIM_MODE = /^ *-- (?:INSERT|NORMAL|VISUAL)/;
const SLASH_COMMAND = /^\/[\w:-]+(?:\s|$)/;

/** Enter in this list would rewind the conversation, and Esc Esc anywhere but at rest would destroy something. */
export const rewind: Recipe = {
  reads: "Claude Code's Rewind list",
  suits: ({ status }) => status.tool === 'claude',
  preconditions: [
    ...AT_REST,
    {
      holds: ({ screen }) => !screen.rows.slice(screen.cursor.y).some((row) => VIM_MODE.test(row)),
      otherwise: 'Claude Code is in vim mode, which Esc would leave',
    },
  ],
  expects: (screen, trail) => isOpen(screen) || isClosed(screen, trail),
  steps: [
    { press: { typed: '\x1b\x1b' }, mustMove: true },
    { press: { key: 'Home' }, until: (screen) => !isOpen(screen), mustMove: true },
    { press: { key: 'Down' }, until: isAtEnd, limit: PROMPTS, mustMove: true, patience: PROMPTS },
  ],
  wayBack: [{ press: { key: 'Escape' }, until: isClosed, mustMove: true }],
  view: (screen, { found }) => conversationRows(screen, found.status),
  harvest: ({ frames }) => ({
    messages: frames
      .flatMap((frame) => selectedIn(frame) ?? [])
      .filter((text) => text !== END_OF_LIST && !SLASH_COMMAND.test(text))
      .map((text) => ({ kind: 'prompt', text })),
  }),
};

function selectedIn({ rows }: Screen): string | undefined {
  const heading = rows.findLastIndex((row) => HEADING.test(row));
  if (heading < 0) return undefined;
  return rows.slice(heading).flatMap((row) => SELECTED.exec(row)?.[1] ?? [])[0];
}

function isOpen(screen: Screen): boolean {
  return selectedIn(screen) !== undefined;
}

function isClosed(screen: Screen, { found }: Trail): boolean {
  return isAtEmptyInput(screen, found.status);
}

function isAtEnd(screen: Screen): boolean {
  return (selectedIn(screen) ?? END_OF_LIST) === END_OF_LIST;
}
