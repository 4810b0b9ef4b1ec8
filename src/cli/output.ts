/** All that the commands print goes through here, so that no text from a pane or a file can drive the terminal. */
import { createInterface } from 'node:readline/promises';
import { plainText } from '../text/text.ts';

/** What JSON leaves as it is, though a terminal may obey it or reorder a line by it. */
const UNSAFE_IN_JSON = /[\x7f-\x9f\p{Bidi_Control}]/gu;

/** Text, or text with the SGR parameters that a terminal shows it in. */
export type Piece = string | { text: string; sgr: string };

/** Prints the pieces as one line. Styles are left out unless the output is a terminal and NO_COLOR is unset. */
export function print(...pieces: Piece[]): void {
  process.stdout.write(`${pieces.map(draw).join('')}\n`);
}

/** Prints a line on stderr. */
export function warn(text: string): void {
  process.stderr.write(`${plainText(text)}\n`);
}

/** For what a program or a file must get unchanged. Only a terminal gets it cleaned. */
export function printExact(text: string, { end = '\n' } = {}): void {
  process.stdout.write((process.stdout.isTTY ? plainText(text) : text) + end);
}

/** With an `indent` of 0 the document is one line. */
export function printJson(document: unknown, { indent = 2 } = {}): void {
  const escaped = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  printExact(JSON.stringify(document, null, indent).replace(UNSAFE_IN_JSON, escaped));
}

/** Whether a person is there to be asked. */
export function isInteractive(): boolean {
  return Boolean(process.stdin.isTTY && process.stdout.isTTY);
}

/** Anything but yes is no, and so are Ctrl-C and Ctrl-D. */
export async function confirm(question: string): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  const closed = new Promise<string>((resolve) => terminal.once('close', () => resolve('')));
  const answer = await Promise.race([terminal.question(`${plainText(question)} [y/N] `).catch(() => ''), closed]);
  terminal.close();
  return /^y(es)?$/i.test(answer.trim());
}

function draw(piece: Piece): string {
  if (typeof piece === 'string') return plainText(piece);
  const isStyled = process.stdout.isTTY && !process.env.NO_COLOR;
  return isStyled ? `\x1b[${piece.sgr}m${plainText(piece.text)}\x1b[0m` : plainText(piece.text);
}
