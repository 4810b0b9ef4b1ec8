import { setTimeout as delay } from 'node:timers/promises';
import type { Screen } from '../../screen/screen.ts';
import type { PaneKeyboard } from '../pane-keyboard.ts';
import { hasReacted } from '../reading.ts';

/** Closer together, Escape and the next key would be read as one. */
const GAP_MS = 100;
const REACTION_MS = 700;

/** Says whether the screen showed any of them. */
export async function pressKeys(keyboard: PaneKeyboard, keys: string[]): Promise<boolean> {
  const screens: Screen[] = [];
  for (const key of keys) {
    if (keyboard.hasSent) await delay(GAP_MS);
    screens.push(await keyboard.send(() => ({ key })));
  }
  const hasChanged = (now: Screen) => screens.some((before) => hasReacted(before, now) || isRestyled(before, now));
  return (await keyboard.waitFor(hasChanged, REACTION_MS)) !== null;
}

/** An arrow may move nothing but a highlight. */
function isRestyled(before: Screen, after: Screen): boolean {
  return before.rows.join() === after.rows.join() && before.styled.join() !== after.styled.join();
}
