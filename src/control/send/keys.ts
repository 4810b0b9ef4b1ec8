import { setTimeout as delay } from 'node:timers/promises';
import type { Screen } from '../../screen/screen.ts';
import { hasReacted } from '../reading.ts';
import { ANY, type BoundKeyboard } from './binding.ts';

/** Closer together, Escape and the next key would be read as one. */
const GAP_MS = 100;
const REACTION_MS = 700;

/** Says whether the screen showed any of them. `onPress` is told of each key just before it goes. */
export async function pressKeys(
  binding: BoundKeyboard,
  keys: string[],
  onPress: (key: string, screen: Screen) => void,
): Promise<boolean> {
  const { keyboard } = binding;
  const screens: Screen[] = [];
  const showsKey = (since: Screen[]) => (now: Screen) =>
    since.some((before) => hasReacted(before, now) || isRestyled(before, now));

  for (const key of keys) {
    if (screens.length > 0) {
      await delay(GAP_MS);
      // The last key may have answered the question, which shows only when the program has drawn.
      if (binding.meant !== ANY) await keyboard.waitFor(showsKey(screens.slice(-1)), REACTION_MS);
    }
    const before = await binding.send((screen) => {
      onPress(key, screen);
      return { key };
    });
    screens.push(before);
  }
  return (await keyboard.waitFor(showsKey(screens), REACTION_MS)) !== null;
}

/** An arrow may move nothing but a highlight. */
function isRestyled(before: Screen, after: Screen): boolean {
  return before.rows.join() === after.rows.join() && before.styled.join() !== after.styled.join();
}
