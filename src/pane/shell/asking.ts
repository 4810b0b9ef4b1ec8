import type { InputWait, TerminalModes, TerminalState } from '../../process/table.ts';
import { textBeforeCursor } from '../../screen/dialog.ts';
import { type InputRequest, isDebuggerPrompt, isKeyHint } from '../../screen/request.ts';
import type { Dialog, Screen } from '../../screen/screen.ts';
import { isFailure } from '../../screen/shell/failures.ts';
import { saysItServes } from '../../screen/shell/outcome.ts';
import { type Foreground, isShell } from './foreground.ts';

/** These wait for keys all the time, and whatever they show is not a question. */
const VIEWERS = new Set([
  ...['less', 'more', 'most', 'pager', 'man', 'info', 'top', 'htop', 'btop', 'watch'],
  ...['vi', 'vim', 'view', 'vimdiff', 'nvim', 'nano', 'pico', 'emacs', 'micro', 'hx', 'kak', 'editor'],
]);
/** These read whatever is typed, and a line that ends in a question mark is the user's own. */
const FILTERS = new Set(['cat', 'tee', 'sort', 'wc', 'grep', 'sed', 'tr']);
const NEVER_READS = new Set(['sleep', 'tail']);

/** `>>> `, `sqlite> `, `db=# `, `In [1]: `, `MariaDB [db]> `, or a shell's that is not known yet, and what is typed. */
const COMMAND_PROMPT =
  /^(?:(?:\S{0,60}|\S{1,40} [[(/~]\S{0,60}|.{0,120}[^\p{L}\d\s?:])\s?[>#$%❯➜λ]|\S{1,40} \S{1,60}[$#]|In \[\d+\]:| *\.\.\.:?|\?-|\*|\(+[\w+:]{2,12}\)+) /u;
const METER = /\d ?% $|[=#-]{2}[>#] $/;

/** A pane's terminal, and the programs that have it. */
export interface TerminalUse extends TerminalState {
  programs: string[];
}

export interface ScreenContext {
  screen: Screen;
  foreground: Foreground;
  /** The name of the foreground's leader. */
  command: string;
  /** The command that has been entered and has not ended, if any. */
  entered: string | undefined;
  /** The lines under the last prompt. */
  output: readonly string[];
}

/** The question that a quiet program is asking, if it is asking one. */
export function questionAsked(request: InputRequest, context: ScreenContext, terminal: TerminalUse): Dialog | null {
  const { dialog, clarity } = request;
  const { modes, programs } = terminal;
  const input = inputWaitOf(terminal);
  if (input === 'none' || programs.some((name) => VIEWERS.has(name))) return null;
  if (programs.length > 0 && programs.every((name) => FILTERS.has(name))) return null;
  const { typed } = textBeforeCursor(context.screen);

  if (modes?.readsLines) {
    // A terminal that takes a line without showing it is taking a password, and one that would show it hardly is.
    const isLabel = dialog.kind === 'input' && (typed !== '' || clarity !== 'possible');
    if (!modes.echoes && isLabel) return { ...dialog, kind: 'password' };
    if (modes.echoes && dialog.kind === 'password' && input === 'unknown') return null;
  }
  if (dialog.kind === 'input' && commandPrompt(context, modes) !== null) return null;
  const isEditingLine = modes !== null && isShellEditingLine(context, modes);
  // A command after a `❯` prompt, over indented output, reads as a list.
  if (isEditingLine && dialog.selected !== null && isOnlyShell(programs)) return null;
  if (clarity === 'plain') return dialog;
  // A carrier reads all the time, for its far side.
  if (!modes || context.foreground.kind === 'carrier') return null;
  if (isEditingLine) return context.entered !== undefined && clarity === 'likely' && typed !== '' ? dialog : null;
  const mayBeServing =
    !terminal.hasNoOtherInput || context.output.some((line) => isKeyHint(line) || saysItServes(line));
  const signs = { request, typed, input, isOnlyShell: isOnlyShell(programs), mayBeServing };
  return (modes.readsLines ? asksForLine(signs) : asksForKeys(signs)) ? dialog : null;
}

/**
 * A shell's line editor takes keys and does its own echoing, for its prompt and its history search too. So does
 * `read -sn1`, which only one mode tells from it.
 */
function isShellEditingLine({ foreground, entered, command }: ScreenContext, modes: TerminalModes): boolean {
  const isInOwnRead = entered !== undefined && modes.mergesReturn && /^-?(?:ba|z)sh$/.test(command);
  return foreground.kind === 'shell' && !modes.readsLines && !modes.echoes && !isInOwnRead;
}

interface Signs {
  request: InputRequest;
  /** The cursor's line, up to the cursor. */
  typed: string;
  input: InputWait;
  isOnlyShell: boolean;
  /** It may be a server or a watcher that takes keys on the side. */
  mayBeServing: boolean;
}

function asksForLine({ request: { dialog, clarity }, typed, input, isOnlyShell }: Signs): boolean {
  if (dialog.kind === 'menu' || input === 'unknown') return false;
  // Under a finished line, a server or `cat` may be reading too.
  return typed !== '' || isOnlyShell || (clarity === 'likely' && input === 'reading');
}

/** Only a program that wants keys turns off line mode. What is left to tell is whether it has asked for them. */
function asksForKeys({ request: { dialog, clarity }, typed, input, isOnlyShell, mayBeServing }: Signs): boolean {
  if (dialog.kind === 'menu' || isOnlyShell) return true;
  // Under a finished line is where a server rests too, and its log may well end in a question mark.
  if (typed === '') return clarity === 'likely' && input !== 'unknown' && !mayBeServing && !isFailure(dialog.text);
  return clarity === 'likely' || input === 'reading' || typed !== dialog.text;
}

/** Where the system does not say, the programs may: a shell with no child is asleep in its own `read`. */
function inputWaitOf({ input, programs, modes }: TerminalUse): InputWait {
  if (input !== 'unknown' || programs.length === 0) return input;
  if (isOnlyShell(programs)) return programs.length === 1 && modes?.readsLines ? 'reading' : input;
  return programs.every((name) => isShell(name) || NEVER_READS.has(name)) ? 'none' : input;
}

function isOnlyShell(programs: readonly string[]): boolean {
  return programs.length > 0 && programs.every(isShell);
}

/** Most programs rest under a finished line all day. Only a shell's `read` makes any such line a question. */
export function isWorthALook({ clarity, dialog }: InputRequest, screen: Screen, command: string): boolean {
  return clarity !== 'possible' || dialog.kind === 'menu' || screen.cursor.x > 0 || isShell(command);
}

/** The prompt of a REPL, or of a shell that is not known by its look. The user started it, and it asks nothing. */
export function commandPrompt({ screen, command }: ScreenContext, modes: TerminalModes | null = null): string | null {
  const { typed, firstRow } = textBeforeCursor(screen);
  const prompt = screen.alternate ? undefined : COMMAND_PROMPT.exec(typed)?.[0];
  if (prompt === undefined || METER.test(prompt)) return null;
  const word = /\p{L}+/u.exec(prompt)?.[0].toLowerCase();
  if (word !== undefined && command.toLowerCase().startsWith(word)) return prompt;
  // A REPL edits its own line. `Name> ` from a program that leaves that to the terminal is a question.
  const isLabelled = word !== undefined || isShell(command) || /[?？:：]$/.test(screen.rows[firstRow - 1] ?? '');
  const isField = modes?.readsLines && /(?<!>)> $/.test(prompt) && isLabelled;
  return isField || isDebuggerPrompt(prompt) ? null : prompt;
}
