import type { UnlistedCall } from '../../agents/agent.ts';
import type { EventWithBody, Question } from '../../protocol/types.ts';
import { ELISION } from '../../screen/agent/dialog.ts';
import type { ShownDialog } from '../../screen/agent/read.ts';
import { lettersOf } from '../../screen/agent/wording.ts';
import { clip, MAX_EVENT_TEXT } from '../../text/text.ts';

/** It goes to every client with each change of its pane. */
const MAX_DETAIL = 200_000;
const LINE_NUMBERS = /^[\s\d]+(?=\S)/;
const TELLING_LETTERS = 4;
/** The rest of a dialog is its question, its reasons and its hints. */
const LEAST_SHARE = 1 / 3;

/** A tool call as its agent's transcript has it. */
export interface PendingCall extends UnlistedCall {
  letters: string;
}

/** All that can be said of a dialog, and of the call that it asks about if that is known. */
export function wholeQuestion(id: string, dialog: ShownDialog, call: PendingCall | undefined): Question {
  const { text, options, descriptions, kind, isCut } = dialog;
  const [asked = '', ...shown] = text.split('\n');
  const lines = call ? [call.text, ...shown.filter((line) => !isPartOf(call, line) && !ELISION.test(line))] : shown;
  const detail = lines.join('\n');
  return {
    id,
    text: clip(text, MAX_EVENT_TEXT),
    options,
    ...(kind === 'password' && { secret: true }),
    ...(descriptions?.some(Boolean) && { descriptions }),
    ...((call || text.length > MAX_EVENT_TEXT) && { detail: wholeDetail(asked, detail) }),
    ...(((isCut && !call) || detail.length > MAX_DETAIL) && { incomplete: true }),
    ...wordsOf(dialog),
  };
}

/** A question's own line may be the long one. */
function wholeDetail(asked: string, detail: string): string {
  return clip(asked.length > MAX_EVENT_TEXT ? `${asked}\n${detail}` : detail, MAX_DETAIL);
}

function wordsOf({ selected, words, isAboveInput }: ShownDialog): Pick<Question, 'words'> {
  if (selected === null) return {};
  if (words) return { words: words.isRefusal ? 'refusal' : 'answer' };
  return { words: isAboveInput ? 'answer' : 'none' };
}

/** The one call that accounts for a dialog's lines. To show another than the one to be allowed is worse than none. */
export function callShownBy({ text, unshownFile }: ShownDialog, calls: PendingCall[]): PendingCall | undefined {
  if (unshownFile) {
    const [edit, another] = calls.filter((call) => !call.text.startsWith('$ ') && call.text.includes(unshownFile));
    return another ? undefined : edit;
  }
  const telling = text.split('\n').filter((line) => keyOf(line).length >= TELLING_LETTERS && !ELISION.test(line));
  const size = (lines: string[]) => lines.reduce((total, line) => total + keyOf(line).length, 0);
  const scores = calls.map((call) => size(telling.filter((line) => isPartOf(call, line))));
  const best = Math.max(0, ...scores);
  const isClear = best > 0 && best >= size(telling) * LEAST_SHARE && scores.indexOf(best) === scores.lastIndexOf(best);
  return isClear ? calls[scores.indexOf(best)] : undefined;
}

export function pendingCall({ id, text }: UnlistedCall): PendingCall {
  return { id, text, letters: lettersOf(text) };
}

/** A command's body starts with the command only where its text is cut. */
export function wholeCall({ id, text: heading, body = '' }: EventWithBody): UnlistedCall {
  const command = heading.endsWith('…') && body.startsWith('$ ') ? body : heading;
  return { id, text: (heading.startsWith('$ ') ? command : `${heading}\n${body}`).trimEnd() };
}

function isPartOf({ letters }: PendingCall, line: string): boolean {
  return letters.includes(keyOf(line));
}

function keyOf(line: string): string {
  return lettersOf(line.replace(LINE_NUMBERS, ''));
}
