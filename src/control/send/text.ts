import { setTimeout as delay } from 'node:timers/promises';
import type { SendResponse } from '../../protocol/responses.ts';
import type { PaneStatus } from '../../protocol/types.ts';
import type { Screen } from '../../screen/screen.ts';
import { agentOf, dialogOn, hasReacted } from '../reading.ts';
import { readTty, type Tty, withoutEcho } from '../tty.ts';
import { ANY, type BoundKeyboard } from './binding.ts';
import type { Field } from './field.ts';
import { alreadyTyped } from './typed.ts';

const ECHO_MS = { shown: 3000, hidden: 1000 };
/** Agents take an Enter that follows text within about 120 ms for part of it. */
const PAUSE_MS = 300;
/** An agent may take seconds over its first prompt. */
const REACTION_MS = { agent: 6000, other: 2000 };

const NOT_SEEN = 'The pane did not show the text, so Enter was not pressed.';
const MOVED_ON = 'The pane moved on after the text arrived, so Enter was not pressed.';
const STILL_THERE = 'Enter was pressed, but the text is still in the input box.';
const ONE_KEY = 'The program acted on the first character, so the rest was not sent.';

export interface Typing {
  text: string;
  enter: boolean;
  field: Field;
  modes: Tty;
  /** What the field is known to hold, or null if the text is to follow anything. */
  typed: string | null;
  /** Called just before Enter. */
  onSubmit?(): void;
}

/** Pastes text, and presses Enter only where the text has arrived. */
export async function typeText(binding: BoundKeyboard, typing: Typing): Promise<SendResponse> {
  const { keyboard, status } = binding;
  const { field, modes, enter } = typing;
  const text = enter ? field.forEnter(typing.text) : typing.text;
  // A careless script asks for a password with echo on, and what is on screen gets logged.
  const pasted = status.question?.secret
    ? await withoutEcho(modes, () => paste(binding, typing, text))
    : await paste(binding, typing, text);
  const { before, isShown, isCutShort } = pasted;
  if (isCutShort) return { taken: true, message: ONE_KEY };
  if (!enter) return { taken: isShown };

  await delay(PAUSE_MS);
  const isHidden = text === '' || field.hides(before);
  const isInLine = await waitsInTerminal(binding, modes, text);
  const mayEnter = (now: Screen) => {
    const [asked, asking] = [status.question?.id, binding.status.question?.id];
    if (agentOf(status)) return asking === asked && (isHidden || field.shows(text, before, now));
    if (field.shows(text, before, now)) return true;
    if (isInLine && (binding.meant === ANY ? !hasMenu(now, binding.status) : !asking)) return true;
    // Hidden text can only be known to be in its place by a screen that has stayed as it was.
    if (!hasMovedOn(before, now)) return isHidden && (asking === asked || !hasReacted(before, now));
    return isHidden && binding.meant === ANY && !asked && !asking;
  };
  // Asking again afterwards would not do: the watcher may by then have seen what Enter did.
  let hasEntered = false;
  const last = await binding.sendUnchecked((screen) => {
    hasEntered = mayEnter(screen);
    if (!hasEntered) return null;
    typing.onSubmit?.();
    return { key: 'Enter' };
  });
  if (!hasEntered) {
    // A program that takes single keys, or a newline in the text, needs no Enter.
    const hasActed = !agentOf(status) && (modes.readsKeys || text.includes('\n')) && hasMovedOn(before, last);
    return hasActed ? { taken: true, message: MOVED_ON } : unsubmitted(isShown ? MOVED_ON : NOT_SEEN);
  }

  const isAgent = agentOf(status) !== undefined;
  const isTaken = (screen: Screen) => hasReacted(last, screen) && !(isAgent && field.typedOn(screen));
  if (await keyboard.waitFor(isTaken, isAgent ? REACTION_MS.agent : REACTION_MS.other)) return { taken: true };
  return isAgent && field.typedOn(await keyboard.capture()) ? unsubmitted(STILL_THERE) : { taken: false };
}

export function unsubmitted(message: string): SendResponse {
  return { taken: false, submitted: false, message };
}

/** Until Enter, the terminal itself keeps the text for a program that reads lines, whatever is printed meanwhile. */
async function waitsInTerminal({ meant }: BoundKeyboard, modes: Tty, text: string): Promise<boolean> {
  const isDue = meant === ANY || (meant === null && !text.endsWith('\n'));
  return isDue && !modes.readsKeys && !(await readTty(modes.tty)).readsKeys;
}

function hasMenu(screen: Screen, status: PaneStatus): boolean {
  return typeof dialogOn(screen, status)?.selected === 'number';
}

async function paste(binding: BoundKeyboard, { field, modes, typed }: Typing, text: string) {
  const { keyboard, status } = binding;
  // A question that takes single keys would pass the rest of a word on to the questions after it.
  const mayTakeOneKey =
    modes.readsKeys && !agentOf(status) && typeof binding.meant === 'string' && !status.question?.secret;
  const [first = '', ...others] = mayTakeOneKey ? text : [text];

  const before = await binding.send((screen) => {
    if (text === '') return null;
    if (typed !== null && field.typedOn(screen) !== typed) throw alreadyTyped(field.typedOn(screen));
    return { pasted: first };
  });
  const echoOf = async (part: string) => {
    const isDone = (now: Screen) => field.shows(part, before, now) || (!agentOf(status) && hasMovedOn(before, now));
    return (await keyboard.waitFor(isDone, field.hides(before) ? ECHO_MS.hidden : ECHO_MS.shown)) !== null;
  };
  if (others.length === 0) return { before, isShown: text === '' || (await echoOf(text)), isCutShort: false };

  await echoOf(first);
  await delay(PAUSE_MS);
  const wantsMore = (now: Screen) => field.shows(first, before, now) || !hasMovedOn(before, now);
  const between = await binding.sendUnchecked((now) => (wantsMore(now) ? { pasted: others.join('') } : null));
  if (!wantsMore(between)) return { before, isShown: true, isCutShort: true };
  return { before, isShown: await echoOf(text), isCutShort: false };
}

/** Whether more has changed than the cursor's own row, where a password may draw its stars. */
function hasMovedOn(before: Screen, now: Screen): boolean {
  const { y } = before.cursor;
  const elsewhere = (screen: Screen) => ({
    ...screen,
    rows: screen.rows.with(y, ''),
    cursor: { ...screen.cursor, x: 0 },
  });
  return now.height !== before.height || hasReacted(elsewhere(before), elsewhere(now));
}
