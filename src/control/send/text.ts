import { setTimeout as delay } from 'node:timers/promises';
import type { PaneStatus } from '../../protocol/types.ts';
import type { Screen } from '../../screen/screen.ts';
import { type PaneKeyboard, unsafe } from '../pane-keyboard.ts';
import { agentOf, dialogOn, hasReacted, readAgent } from '../reading.ts';
import type { TextIntent } from '../request.ts';
import { withoutEcho } from '../tty.ts';

const ECHO_MS = 1000;
/** Agents take an Enter that follows text within about 120 ms for part of it. */
const PAUSE_MS = 300;
/** An agent may take seconds over its first prompt. */
const REACTION_MS = { agent: 6000, other: 2000 };

interface Typing {
  isSubmitted: boolean;
  taken: boolean;
}

export async function typeText(keyboard: PaneKeyboard, intent: TextIntent): Promise<Typing> {
  const { status } = keyboard.pane.record;
  // A careless script asks for a password with echo on, and what is on screen gets logged.
  const { before, isShown } = status.question?.secret
    ? await withoutEcho((await keyboard.checkWayIsClear()).tty, () => paste(keyboard, intent))
    : await paste(keyboard, intent);
  if (!intent.enter) return { isSubmitted: false, taken: isShown };

  await delay(PAUSE_MS);
  // In a menu that ignored the text, or that has opened since, Enter would choose whatever is highlighted.
  const isSafe = (screen: Screen) => [null, isShown && menuOn(before, status)].includes(menuOn(screen, status));
  const typed = await keyboard.send((screen) => (isSafe(screen) ? { key: 'Enter' } : null));
  if (!isSafe(typed)) return { isSubmitted: false, taken: false };

  const isTaken = (screen: Screen) => hasReacted(typed, screen) && readAgent(screen, status)?.input?.isEmpty !== false;
  const patience = agentOf(status) ? REACTION_MS.agent : REACTION_MS.other;
  return { isSubmitted: true, taken: (await keyboard.waitFor(isTaken, patience)) !== null };
}

async function paste(
  keyboard: PaneKeyboard,
  { text, question }: TextIntent,
): Promise<{ before: Screen; isShown: boolean }> {
  const before = await keyboard.send((screen) => {
    if (!question && menuOn(screen, keyboard.pane.record.status) !== null) {
      throw unsafe('A menu is open, and would take the text for its answer. Name its question, or choose an option.');
    }
    return text === '' ? null : { pasted: text };
  });
  const isShown = text === '' || (await keyboard.waitFor((screen) => hasReacted(before, screen), ECHO_MS)) !== null;
  return { before, isShown };
}

/** The question of a menu that has the keyboard. */
function menuOn(screen: Screen, status: PaneStatus): string | null {
  const dialog = dialogOn(screen, status);
  return dialog && dialog.selected !== null && !readAgent(screen, status)?.input ? dialog.text : null;
}
