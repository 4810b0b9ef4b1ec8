import type { WatchedPane } from '../../pane/watched-pane.ts';
import {
  followsQuestion,
  hasAppeared,
  standsAtCursor,
  textRightOfCursor,
  typedAfterQuestion,
  typedAtPrompt,
} from '../../screen/cursor-line.ts';
import type { Screen } from '../../screen/screen.ts';
import type { InputState } from '../../tmux/input-state.ts';
import { agentOf, dialogOn, hasReacted, readAgent } from '../reading.ts';
import type { Tty } from '../tty.ts';

/** An agent's editor takes Enter after these for a new line, or for the choice of a file, an emoji or a command. */
const INVITES_EDITING = /(?:\\|(?:^|\s)[:@#$]\S*|\s\/\S*)$/;
const LIST_OR_HINT = /^[\s│┃]*(?:[❯›>▶→●◉*]|\d+[.)]|[[(].[\])]) |\b(?:enter|return)\b|↵/i;
const LIST_ROWS = 8;
const SHELL = /^-?\w{0,4}sh$/;

/** The place where a pane takes text. */
export interface Field {
  /** What stands in it unsent. */
  typedOn(screen: Screen): string;
  /** Keys that take a line out of it, as one write. */
  erase: string;
  /** Keys that put the cursor after what stands in it, and what parts that from more text. */
  toEnd(screen: Screen): string;
  separator: string;
  /** The text as it must be pasted for Enter to submit it. */
  forEnter(text: string): string;
  /** Whether it shows the text that was pasted on `before`. */
  shows(text: string, before: Screen, now: Screen): boolean;
  /** Whether it takes text without showing it. */
  hides(screen: Screen): boolean;
}

/** As the pane is now. */
export function fieldOf(pane: WatchedPane, modes: Tty, inputState: InputState): Field {
  return agentOf(pane.record.status) ? agentField(pane) : terminalField(pane, modes, inputState);
}

/** The input box, or the field of a dialog. */
function agentField({ record: { status } }: WatchedPane): Field {
  const heldOn = (screen: Screen) => {
    const reading = readAgent(screen, status);
    return reading?.input?.draft ?? reading?.dialog?.words?.field?.typed ?? null;
  };
  return {
    typedOn: (screen) => heldOn(screen) ?? '',
    // C-e, C-u, Backspace and Delete. Esc and C-c would also stop the agent's work.
    erase: '\x05\x15\x7f\x1b[3~',
    toEnd: () => '\x05',
    separator: ' ',
    forEnter: (text) => (INVITES_EDITING.test(text) ? `${text} ` : text),
    shows(text, before, now) {
      const [was, is] = [heldOn(before), heldOn(now)];
      // A long paste is drawn as a note of its size.
      if (was !== null) return Boolean(is) && (is !== was || text.trim() === '');
      return !dialogOn(now, status)?.options.length && hasAppeared(before, now, text);
    },
    hides: () => Boolean(status.question?.secret),
  };
}

/** The cursor's line. */
function terminalField(pane: WatchedPane, { readsKeys, echoes }: Tty, { command }: InputState): Field {
  const { status } = pane.record;
  const { question } = status;
  const editor = SHELL.test(command) ? 'shell' : 'other';
  return {
    typedOn(screen) {
      if (question?.secret || screen.alternate) return '';
      if (question) return typedAfterQuestion(screen, question.text);
      const prompts = pane.history?.prompts;
      return prompts ? typedAtPrompt(screen, prompts, readsKeys ? editor : null) : '';
    },
    erase: readsKeys ? '\x05\x15\x7f' : '\x15',
    toEnd: (screen) => (readsKeys && textRightOfCursor(screen) ? '\x05' : ''),
    separator: '',
    forEnter: (text) => text,
    shows(text, before, now) {
      // A field may draw its own cursor.
      const isStillAsked = pane.record.status.question?.id === question?.id;
      if (question) return followsQuestion(before, now, text) || (isStillAsked && hasAppeared(before, now, text));
      if (standsAtCursor(before, now, text)) return true;
      // An editor may keep its cursor elsewhere, and output may follow an echo.
      const isAsking = pane.record.status.question ?? dialogOn(now, status);
      return !isAsking && hasReacted(before, now) && hasAppeared(before, now, text);
    },
    // A line editor turns the echo off, and shows the text itself.
    hides: (screen) =>
      Boolean(question?.secret) || (!echoes && (!readsKeys || (status.activity !== 'idle' && isPlainPrompt(screen)))),
  };
}

/** A program that takes keys turns the echo off to draw by itself, so only its screen can say that it wants a line. */
function isPlainPrompt({ rows, cursor, alternate }: Screen): boolean {
  const isAfterAll = cursor.x >= (rows[cursor.y] ?? '').length && !rows.slice(cursor.y + 1).some(Boolean);
  const nearby = rows.slice(Math.max(0, cursor.y - LIST_ROWS), cursor.y + 1);
  return !alternate && isAfterAll && !nearby.some((text) => LIST_OR_HINT.test(text));
}
