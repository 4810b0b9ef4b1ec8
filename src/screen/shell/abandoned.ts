import { keyOf } from '../excerpt.ts';
import { completesLastWord, isCompletionList, isInColumns } from './completions.ts';
import type { ShellEntry } from './entries.ts';
import { clearsScreen, isParseError, needsProgram } from './syntax.ts';
import type { Typed } from './typed-line.ts';

/** A shorter command is too likely to be the start of the next by chance. */
const MIN_FRAGMENT = 20;

/** What is known beyond the lines themselves. */
export interface AbandonClues {
  /** The line as it stood, not yet entered, when the cursor was last at a prompt. */
  typed: Typed | null;
  /** The last entry is the line at the cursor. */
  isAtPrompt: boolean;
  isResized: boolean;
  /** The address of the screen's first line, if what stood there was pushed into the history by a clear. */
  clearedAt: number | null;
  /** The shell has run no program, and stayed in its directory, since that prompt. */
  ranNothing: boolean;
  /** It is zsh, which leaves no `^C` on a line that is cancelled. */
  cancelsUnmarked: boolean;
}

/**
 * Whether the prompt line at `index` was left on the screen without being run: cancelled, refused, left above a
 * list of completions, or drawn again after a resize or Ctrl-L.
 */
export function isAbandoned(entries: readonly ShellEntry[], index: number, clues: AbandonClues): boolean {
  const entry = entries[index];
  if (!entry) return true;
  // The commands of a paste are run or dropped together.
  let [start, end] = [index, index + 1];
  while (entries[start]?.isPasted) start--;
  while (entries[end]?.isPasted) end++;
  const together = entries.slice(Math.max(0, start), end);
  if (together.some(({ text }) => text.includes('^C') && (together.length > 1 || text.endsWith('^C')))) return true;

  let nextIndex = end;
  while (entries[nextIndex]?.isPrompt === false) nextIndex++;
  const next = entries[nextIndex];
  if (!next) return false;
  const below = entries.slice(end, nextIndex).flatMap(({ text }) => (text === '' ? [] : [text]));
  const sighting = {
    entry,
    next,
    below,
    typed: clues.typed?.address === entry.address ? clues.typed : null,
    isNextTyped: clues.isAtPrompt && nextIndex === entries.length - 1,
  };
  const isUnrun = clues.ranNothing && together.some(({ text }) => needsProgram(text));
  if (isUnrun && (below.length === 0 ? clues.cancelsUnmarked : isInColumns(below))) return true;
  return (
    together.length === 1 && (isAboveCompletions(sighting) || isRefused(sighting) || isDrawnAgain(sighting, clues))
  );
}

interface Sighting {
  entry: ShellEntry;
  next: ShellEntry;
  /** The lines between the two. */
  below: string[];
  typed: Typed | null;
  isNextTyped: boolean;
}

function isAboveCompletions({ entry: { text }, next, below, typed, isNextTyped }: Sighting): boolean {
  if (below.length === 0) return false;
  if (isCompletionList(text, below)) return true;
  const awaitedWord = typed?.text === text && typed.endsInSpace;
  const isCarriedOver = next.text.startsWith(text);
  return isCarriedOver && (completesLastWord(text, below) || (isNextTyped && (awaitedWord || isInColumns(below))));
}

/** fish keeps a line that it cannot parse, and draws it again under its complaint. */
function isRefused({ entry, next, below: [complaint = ''], isNextTyped }: Sighting): boolean {
  const isCarriedOver = isNextTyped && next.text.startsWith(entry.text);
  return isParseError(complaint) || (isCarriedOver && complaint.startsWith('fish: '));
}

function isDrawnAgain({ entry, next, below, typed, isNextTyped }: Sighting, clues: AbandonClues): boolean {
  if (below.length > 50) return false;
  const old = keyOf(entry.text + below.join(''));
  const isCut = typed !== null && old !== keyOf(typed.text) && keyOf(typed.text).startsWith(old);
  if (isCut && clues.isResized) return true;
  // A forget takes the start off the old line, and not off its copy.
  const isCopy = old.startsWith('…')
    ? next.text !== '' && keyOf(next.text).includes(old.slice(1))
    : keyOf(next.text).startsWith(old);
  if (!isCopy) return false;
  // A prompt of several lines can be drawn again above where it was.
  const whole = old.length >= MIN_FRAGMENT ? keyOf(clues.typed?.text ?? '') : '';
  if (whole.startsWith(old) && (old !== whole || clues.isResized)) return true;

  // The shell drew its line again from the second row on, and left the first.
  if (entry.fillsRow && below.length === 0 && old.length >= MIN_FRAGMENT && keyOf(next.text) !== old) return true;

  const isCutInWord = old.length >= MIN_FRAGMENT && /^\S\S$/.test(next.text.slice(entry.text.length - 1).slice(0, 2));
  const isAtTop = clues.clearedAt !== null && next.top === clues.clearedAt && !clearsScreen(entry.text);
  return (
    isAtTop ||
    (typed !== null && (isCut || (isNextTyped && clues.isResized))) ||
    (isCutInWord && below.length > 0) ||
    (isCutInWord && clues.isResized)
  );
}
