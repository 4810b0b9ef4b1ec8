import { join } from 'node:path';
import { claudeRoot } from '../../../agents/claude/store.ts';
import { findAgent } from '../../../agents/recognise.ts';
import { readJson } from '../../../agents/store/files.ts';
import { SLASH_COMMAND } from '../../../screen/agent/read.ts';
import type { Screen } from '../../../screen/screen.ts';
import type { ProbedPane, ProbeScreens, Recipe } from '../recipe.ts';
import { AT_REST, conversationRows, isAtEmptyInput } from './agent.ts';

const PROMPTS = 300;
const HEADING = /^ {1,3}Rewind$/;
const SELECTED = /^ {1,3}❯\s(.*)/;
const END_OF_LIST = '(current)';
const VIM_MODE = /^ *-- (?:INSERT|VISUAL)/;

/** Enter in this list would rewind the conversation, and Esc Esc anywhere but at rest would destroy something. */
export const rewind: Recipe = {
  reads: "Claude Code's Rewind list",
  suits: ({ status }) => status.tool === 'claude',
  preconditions: [
    ...AT_REST,
    {
      holds: async (subject) => !(await usesVimKeys(subject)),
      otherwise: 'Claude Code is in vim mode, which Esc would leave',
    },
  ],
  expects: (screen, screens) => isOpen(screen) || isClosed(screen, screens),
  steps: [
    { press: { typed: '\x1b\x1b' }, mustMove: true },
    { press: { key: 'Home' }, until: (screen) => !isOpen(screen), mustMove: true },
    { press: { key: 'Down' }, until: isAtEnd, limit: PROMPTS, mustMove: true },
  ],
  wayBack: [{ press: { key: 'Escape' }, until: isClosed, mustMove: true }],
  view: (screen, { found }) => conversationRows(screen, found.status),
  readFindings: ({ frames }) => ({
    messages: frames
      .flatMap((frame) => selectedIn(frame) ?? [])
      .filter((text) => text !== END_OF_LIST && !SLASH_COMMAND.test(text))
      .map((text) => ({ kind: 'prompt', text })),
  }),
};

/** The footer names insert mode, but only the settings tell of normal mode. */
async function usesVimKeys({ screen, foreground }: ProbedPane): Promise<boolean> {
  if (screen.rows.slice(screen.cursor.y).some((row) => VIM_MODE.test(row))) return true;
  const claude = await findAgent(foreground.panePid);
  const settings = claude && (await readJson<{ editorMode?: string }>(join(claudeRoot(claude.env), 'settings.json')));
  return settings?.editorMode === 'vim';
}

function selectedIn({ rows }: Screen): string | undefined {
  const heading = rows.findLastIndex((row) => HEADING.test(row));
  if (heading < 0) return undefined;
  return rows.slice(heading).flatMap((row) => SELECTED.exec(row)?.[1] ?? [])[0];
}

function isOpen(screen: Screen): boolean {
  return selectedIn(screen) !== undefined;
}

function isClosed(screen: Screen, { found }: ProbeScreens): boolean {
  return isAtEmptyInput(screen, found.status);
}

function isAtEnd(screen: Screen): boolean {
  return (selectedIn(screen) ?? END_OF_LIST) === END_OF_LIST;
}
