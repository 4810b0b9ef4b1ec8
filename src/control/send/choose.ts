import { Refusal } from '../../protocol/refusal.ts';
import type { Dialog, Screen } from '../../screen/screen.ts';
import type { PaneKeyboard } from '../pane-keyboard.ts';
import { dialogOn, isSameScreen } from '../reading.ts';
import { readsKeys } from '../tty.ts';

const MOVE_MS = 3000;
const ECHO_MS = 1000;
const MAX_MOVES = 40;

/** Chooses an option of the dialog on screen, for as long as it stays that dialog. False if its pointer would not move. */
export async function choose(keyboard: PaneKeyboard, dialog: Dialog, option: number): Promise<boolean> {
  if (dialog.selected !== null) return pointAtChoice(keyboard, dialog, option);
  await typeChoice(keyboard, dialog, option);
  return true;
}

export function questionChanged(): Refusal {
  return new Refusal(409, 'question_changed', 'That question is no longer on screen, so it was not answered.');
}

/** Each key is worked out from the screen that the last one left, so Enter is pressed only on the right option. */
async function pointAtChoice(keyboard: PaneKeyboard, asked: Dialog, option: number): Promise<boolean> {
  const { status } = keyboard.pane.record;
  const keysOn = (screen: Screen): string[] => {
    const dialog = dialogOn(screen, status);
    if (dialog?.text !== asked.text) return [];
    return dialog.keys[indexNow(asked.options, option, dialog.options)] ?? [];
  };

  for (let moves = 0; moves < MAX_MOVES; moves++) {
    const before = await keyboard.send((screen) => {
      const [key] = keysOn(screen);
      if (key === undefined) throw questionChanged();
      return { key };
    });
    const keys = keysOn(before);
    if (keys.length === 1) return true;
    // Pressing again for a program that is only slow would overshoot.
    const hasMoved = (screen: Screen) => keysOn(screen).length > 0 && keysOn(screen).join() !== keys.join();
    if (!(await keyboard.waitFor(hasMoved, MOVE_MS))) break;
  }
  return false;
}

/** An option may be reworded when the pointer reaches it, and a long list scrolls under the pointer. */
function indexNow(asked: string[], option: number, now: string[]): number {
  const isInPlace = asked.every((label, index) => index === option || label === now[index]);
  return isInPlace || now[option] === asked[option] ? option : now.indexOf(asked[option] ?? '');
}

/** Some programs act on the first key. An Enter after it would go to whatever asks next. */
async function typeChoice(keyboard: PaneKeyboard, asked: Dialog, option: number): Promise<void> {
  const isAsking = (screen: Screen) => dialogOn(screen, keyboard.pane.record.status)?.text === asked.text;
  const typed = (asked.keys[option] ?? []).filter((key) => key !== 'Enter').join('');
  const { tty } = await keyboard.checkWayIsClear();
  const readsLines = !(await readsKeys(tty));

  const before = await keyboard.send((screen) => {
    if (!isAsking(screen)) throw questionChanged();
    return { typed: readsLines ? `${typed}\r` : typed };
  });
  if (readsLines) return;

  await keyboard.waitFor((screen) => !isSameScreen(screen, before), ECHO_MS);
  if (!(await readsKeys(tty))) return;
  await keyboard.send((screen) => (isAsking(screen) && screen.cursor.x > before.cursor.x ? { key: 'Enter' } : null));
}
