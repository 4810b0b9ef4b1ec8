import type { TerminalModes, TerminalState } from '../../process/table.ts';
import { textBeforeCursor } from '../../screen/dialog.ts';
import { type InputRequest, isDebuggerPrompt } from '../../screen/request.ts';
import type { Dialog, Screen } from '../../screen/screen.ts';
import { type Foreground, isShell } from './foreground.ts';

/** These wait for keys all the time, and whatever they show is not a question. */
const VIEWERS = new Set([
  ...['less', 'more', 'most', 'pager', 'man', 'info', 'top', 'htop', 'btop', 'watch'],
  ...['vi', 'vim', 'view', 'vimdiff', 'nvim', 'nano', 'pico', 'emacs', 'micro', 'hx', 'kak', 'editor'],
]);

/** `>>> `, `sqlite> `, `db=# `, `In [1]: `, `MariaDB [db]> `, or a shell's that is not known yet, and what is typed. */
const COMMAND_PROMPT =
  /^(?:(?:\S{0,60}|\S{1,40} [[(/~]\S{0,60}|.{0,120}[^\p{L}\d\s?:])\s?[>#$%❯➜λ]|\S{1,40} \S{1,60}[$#]|In \[\d+\]:| *\.\.\.:?|\?-|\*|\(+[\w+:]{2,12}\)+) /u;
const METER = /\d ?% $|[=#-]{2}[>#] $/;

/** A pane's terminal, and the programs that have it. */
export interface TerminalUse extends TerminalState {
  programs: string[];
}

export interface Scene {
  screen: Screen;
  foreground: Foreground;
  /** The name of the foreground's leader. */
  command: string;
}

/** The question that a quiet program is asking, if it is asking one. */
export function questionAsked(request: InputRequest, scene: Scene, terminal: TerminalUse): Dialog | null {
  const { dialog, clarity } = request;
  const { modes, programs } = terminal;
  if (terminal.input === 'none' || programs.some((name) => VIEWERS.has(name))) return null;
  const { typed } = textBeforeCursor(scene.screen);

  // A terminal that takes a line without showing it is taking a password.
  const isHidden = modes?.readsLines && !modes.echoes && dialog.kind === 'input';
  if (isHidden && (typed !== '' || clarity !== 'possible')) return { ...dialog, kind: 'password' };
  if (dialog.kind === 'input' && commandPrompt(scene, modes) !== null) return null;
  if (clarity === 'plain') return dialog;

  const isLikely = clarity === 'likely';
  // A carrier reads all the time for its far side, and a shell's line editor does for itself.
  if (scene.foreground.kind === 'carrier' || !modes) return null;
  if (scene.foreground.kind === 'shell' && !modes.readsLines) return isLikely && typed !== '' ? dialog : null;

  if (dialog.kind === 'menu') return modes.readsLines ? null : dialog;
  // With nothing else running, a shell can only be asleep in its own `read`.
  const isShellReading = programs.length > 0 && programs.every(isShell);
  const isReading = terminal.input === 'reading' || isShellReading;
  if (!modes.readsLines) {
    if (typed === '') return isShellReading ? dialog : null;
    return isLikely || isReading || typed.endsWith(' ') || typed.trim() !== dialog.text ? dialog : null;
  }
  // Under a finished line, a server or `cat` may read too.
  if (typed === '') return isShellReading || (isLikely && isReading) ? dialog : null;
  return isReading || terminal.input === 'listening' ? dialog : null;
}

/** Most programs rest under a finished line all day. Only a shell's `read` makes any such line a question. */
export function isWorthALook({ clarity, dialog }: InputRequest, screen: Screen, command: string): boolean {
  return clarity !== 'possible' || dialog.kind === 'menu' || screen.cursor.x > 0 || isShell(command);
}

/** The prompt of a REPL, or of a shell that is not known by its look. The user started it, and it asks nothing. */
export function commandPrompt({ screen, command }: Scene, modes: TerminalModes | null = null): string | null {
  const { typed } = textBeforeCursor(screen);
  const prompt = screen.alternate ? undefined : COMMAND_PROMPT.exec(typed)?.[0];
  if (prompt === undefined || METER.test(prompt)) return null;
  const word = /\p{L}+/u.exec(prompt)?.[0].toLowerCase();
  if (word !== undefined && command.toLowerCase().startsWith(word)) return prompt;
  // A REPL edits its own line. `Name> ` from a program that leaves that to the terminal is a question.
  const isField = modes?.readsLines && /(?<!>)> $/.test(prompt) && (word !== undefined || isShell(command));
  return isField || isDebuggerPrompt(typed) ? null : prompt;
}
