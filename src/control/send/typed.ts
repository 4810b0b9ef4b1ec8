import { Refusal } from '../../protocol/refusal.ts';
import type { Screen } from '../../screen/screen.ts';
import { oneLine } from '../../text/text.ts';
import { unsafe } from '../pane-keyboard.ts';
import { hasReacted } from '../reading.ts';
import type { TypedPolicy } from '../request.ts';
import type { BoundKeyboard } from './binding.ts';
import type { Field } from './field.ts';

const MAX_QUOTED = 200;
const ERASE_MS = 2000;
const MAX_ERASED_LINES = 100;

/**
 * Deals with text that stands unsent where new text is to go, as the sender has asked. `own` is what that sender left
 * there. Gives what will be there when the new text comes.
 */
export async function makeRoom(
  binding: BoundKeyboard,
  field: Field,
  { if_typed, typed: seen, own }: TypedPolicy & { own?: string },
): Promise<{ typed: string; separator: string }> {
  const typed = field.typedOn(await binding.look());
  if (typed === '' || (typed === own && !if_typed)) return { typed, separator: '' };
  if (!if_typed || (seen !== undefined && seen !== typed)) throw alreadyTyped(typed);

  if (if_typed === 'replace') {
    await erase(binding, field);
    return { typed: '', separator: '' };
  }
  await binding.send((screen) => (field.toEnd(screen) ? { typed: field.toEnd(screen) } : null));
  return { typed, separator: field.separator };
}

export function alreadyTyped(typed: string): Refusal {
  const message = `"${oneLine(typed, MAX_QUOTED)}" is already typed there. Replace it, or add to it.`;
  return new Refusal(409, 'already_typed', message, { typed });
}

async function erase(binding: BoundKeyboard, field: Field): Promise<void> {
  const isEmpty = (screen: Screen) => field.typedOn(screen) === '';
  for (let line = 0; line < MAX_ERASED_LINES; line++) {
    const before = await binding.send((screen) => (isEmpty(screen) ? null : { typed: field.erase }));
    if (isEmpty(before)) return;
    if (!(await binding.keyboard.waitFor((now) => hasReacted(before, now), ERASE_MS))) break;
  }
  throw unsafe('What was typed there could not be erased, so the new input was not sent.');
}
