import { constants, writeFile } from 'node:fs/promises';
import { execa } from 'execa';
import { readForeground } from '../process/foreground.ts';
import { systemEnvironment } from '../process/system-programs.ts';
import { readModes, readTerminal } from '../process/terminal.ts';
import type { Screen } from '../screen/screen.ts';

// biome-ignore lint/suspicious/noControlCharactersInRegex: an SGR sequence starts with ESC
const SGR = /\x1b\[[\d;:]*m/g;

const MAX_PROCESSES = 50;

export const ENTER_ALTERNATE_SCREEN = '\x1b[?1049h';
export const LEAVE_ALTERNATE_SCREEN = '\x1b[?1049l';

/** Draws in a pane as its program would. The program receives nothing. */
export function draw(tty: string, output: string): Promise<void> {
  return writeFile(tty, output, { flag: constants.O_WRONLY | constants.O_NOCTTY });
}

/** Terminal output that draws a screen again from one row down, and places its cursor. */
export function repaint(screen: Screen, from = 0): string {
  const rows = styledRows(screen, from).map((row, index) => `\x1b[${from + index + 1}H\x1b[2K${row}`);
  return `${rows.join('')}\x1b[m\x1b[${screen.cursor.y + 1};${screen.cursor.x + 1}H`;
}

/** Some of a screen's rows, starting in the style that carries over from those above. */
export function styledRows({ styled }: Screen, from: number, to?: number): string[] {
  const carried = styled.slice(0, from).join('').match(SGR)?.join('') ?? '';
  return styled.slice(from, to).map((row, index) => (index === 0 ? `\x1b[m${carried}${row}` : row));
}

/** A pane's terminal, as its program has set it up. */
export interface Tty {
  tty: string;
  /** Its program takes keys one by one, rather than lines that the terminal edits. */
  readsKeys: boolean;
  echoes: boolean;
}

export async function readTty(tty: string): Promise<Tty> {
  const { readsLines, echoes } = (await readModes(tty)) ?? { readsLines: true, echoes: true };
  return { tty, readsKeys: !readsLines, echoes };
}

/** Whether a line would wait in a pane's terminal with nothing to read it. Only Linux tells. */
export async function isUnread(tty: string, panePid: number): Promise<boolean> {
  const { members } = await readForeground(panePid, MAX_PROCESSES);
  return (await readTerminal(tty, members)).input === 'none' && !(await readTty(tty)).readsKeys;
}

/** Stops the terminal from showing what is typed during `work`, which must end before the program gets its line. */
export async function withoutEcho<Result>({ tty, echoes }: Tty, work: () => Promise<Result>): Promise<Result> {
  if (!echoes) return work();
  await stty(tty, '-echo');
  try {
    return await work();
  } finally {
    await stty(tty, 'echo');
  }
}

async function stty(tty: string, setting: string): Promise<void> {
  const args = [process.platform === 'darwin' ? '-f' : '-F', tty, setting];
  await execa('stty', args, { env: systemEnvironment(), reject: false });
}
