import { followsQuestion } from '../../screen/cursor-line.ts';
import type { Dialog, Screen } from '../../screen/screen.ts';
import { dialogOn } from '../reading.ts';
import { readTty, type Tty } from '../tty.ts';
import { type BoundKeyboard, questionChanged } from './binding.ts';
import type { Field } from './field.ts';
import { alreadyTyped } from './typed.ts';

const MOVE_MS = 3000;
const ECHO_MS = 1000;
const MAX_MOVES = 40;

interface Choosing {
  dialog: Dialog;
  option: number;
  /** The key to press on the option in place of the one that chooses it, or null for none. */
  lastKey?: string | null;
  /** Called just before that key. */
  onChoose?(): void;
}

/**
 * Moves a menu's pointer to an option and chooses it. Each key is worked out from the screen that the last one left, so
 * Enter is pressed only on the right option. False if the pointer would not move.
 */
export async function pointAt(binding: BoundKeyboard, choosing: Choosing): Promise<boolean> {
  const { dialog: asked, option, lastKey, onChoose } = choosing;
  const { status } = binding;
  const keysOn = (screen: Screen): string[] => {
    const dialog = dialogOn(screen, status);
    if (!dialog || ![asked.text, binding.dialogText].includes(dialog.text)) return [];
    return dialog.keys[indexNow(asked.options, option, dialog.options)] ?? [];
  };

  for (let moves = 0; moves < MAX_MOVES; moves++) {
    const before = await binding.send((screen) => {
      const [key, ...later] = keysOn(screen);
      if (key === undefined) throw questionChanged();
      if (later.length > 0) return { key };
      onChoose?.();
      return lastKey === null ? null : { key: lastKey ?? key };
    });
    const keys = keysOn(before);
    if (keys.length === 1) return true;
    // Pressing again for a program that is only slow would overshoot.
    const hasMoved = (screen: Screen) => keysOn(screen).length > 0 && keysOn(screen).join() !== keys.join();
    if (!(await binding.keyboard.waitFor(hasMoved, MOVE_MS))) break;
  }
  return false;
}

/** An option may be reworded when the pointer reaches it, and a long list scrolls under the pointer. */
function indexNow(asked: string[], option: number, now: string[]): number {
  const isInPlace = asked.every((label, index) => index === option || label === now[index]);
  return isInPlace || now[option] === asked[option] ? option : now.indexOf(asked[option] ?? '');
}

/** Some programs act on the first key. An Enter after it would go to whatever asks next. */
export async function typeChoice(
  binding: BoundKeyboard,
  { dialog, option }: Choosing,
  { field, modes }: { field: Field; modes: Tty },
): Promise<void> {
  const answer = (dialog.keys[option] ?? []).filter((key) => key !== 'Enter').join('');
  const before = await binding.send((screen) => {
    if (field.typedOn(screen)) throw alreadyTyped(field.typedOn(screen));
    // The terminal may hold a part of a line that it does not show.
    return { typed: modes.readsKeys ? answer.charAt(0) : `${field.erase}${answer}\r` };
  });
  if (!modes.readsKeys) return;

  let sent = answer.charAt(0);
  for (const next of [answer.slice(1), '\r'].filter(Boolean)) {
    const hasArrived = (screen: Screen) => followsQuestion(before, screen, sent);
    await binding.keyboard.waitFor((screen) => hasArrived(screen) || screen.cursor.x < before.cursor.x, ECHO_MS);
    if (!(await readTty(modes.tty)).readsKeys) return;
    if (!hasArrived(await binding.sendUnchecked((screen) => (hasArrived(screen) ? { typed: next } : null)))) return;
    sent += next;
  }
}
