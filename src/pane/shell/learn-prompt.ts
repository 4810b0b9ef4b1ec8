import { findDialog } from '../../screen/dialog.ts';
import type { Screen } from '../../screen/screen.ts';
import { Prompts } from '../../screen/shell/prompts.ts';
import type { InputLine } from '../../screen/tracker.ts';
import type { Foreground } from './foreground.ts';

/** A script's `> `, or the shell's own under an unfinished command. */
const ASKS_FOR_MORE = /^[a-z ]*> ?$/;

export interface Rest {
  input: InputLine;
  screen: Screen;
  foreground: Foreground;
  /** A command has been entered, or begun, since the last prompt. */
  isUnderCommand: boolean;
}

/** What rests left of the cursor while a shell has the terminal is its prompt. */
export function learnPrompt(prompts: Prompts, rest: Rest): void {
  const { input, screen, foreground } = rest;
  if (input.left === '' || screen.alternate || foreground.kind === 'program') return;

  const known = prompts.split(input.left, Number.POSITIVE_INFINITY);
  if (known && known.command !== '' && prompts.hasLearned) return;
  const prompt = known?.prompt ?? guessPrompt(prompts, rest);
  if (prompt === null) return;

  prompts.learn(prompt);
  if (prompt === input.left && input.text.slice(prompt.length).startsWith('   ')) prompts.noteRightPrompt();
}

function guessPrompt(
  { hasLearned }: Prompts,
  { input: { left }, screen, foreground, isUnderCommand }: Rest,
): string | null {
  if (findDialog(screen) || (hasLearned && isUnderCommand && ASKS_FOR_MORE.test(left))) return null;
  // A local shell's first prompt can be taken on trust, whatever it looks like.
  const isFirst = !hasLearned && foreground.kind === 'shell';
  return Prompts.guess(left, { isTypedOn: isFirst }) ?? (isFirst && left.endsWith(' ') ? left : null);
}
