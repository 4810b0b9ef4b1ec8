import { takeWidth, textWidth } from '../../text/width.ts';
import { keyOf } from '../excerpt.ts';
import type { Line } from '../screen.ts';
import type { InputLine } from '../tracker.ts';
import type { Prompts } from './prompts.ts';

/** More than this at once, after a pause, is not typing. */
const KEYSTROKES = 2;

interface Clues {
  width: number;
  /** The command as it was last seen at rest. */
  typed: string | undefined;
  /** Something other than the shell has the terminal. */
  isJobRunning: boolean;
}

/**
 * After a command that fills its last row exactly, bash prints no newline, so tmux takes what follows for more of the
 * same line. This parts the two again where something shows that the command ended at the edge.
 */
export class ExactFit {
  /** The command that was cut off the line that the cursor is still on. */
  #taken: { address: number; length: number } | null = null;

  constructor(private readonly prompts: Prompts) {}

  part(lines: readonly Line[], input: InputLine | null, clues: Clues): { lines: Line[]; input: InputLine | null } {
    const parted = lines.flatMap((line) => this.#partLine(line, line.text, { ...clues, isJobRunning: false }));
    if (!input) return { lines: parted, input };

    // While the shell has the terminal and shows no further prompt, more text is a completion or a paste.
    const mayBeOutput = clues.isJobRunning || this.#hasPromptPastEdge(input.left, clues.width);
    const pieces = this.#partLine(input, input.left, { ...clues, typed: mayBeOutput ? clues.typed : undefined });
    const rest = pieces.pop() ?? input;
    const length = pieces[0]?.text.length ?? (this.#taken?.address === input.address ? this.#taken.length : 0);
    this.#taken = length > 0 ? { address: input.address, length } : null;
    return { lines: [...parted, ...pieces], input: { ...input, ...rest, left: input.left.slice(length) } };
  }

  #hasPromptPastEdge(text: string, width: number): boolean {
    return text.length >= width / 2 && this.prompts.isBefore({ left: text.slice(takeWidth(text, width).length) });
  }

  #partLine(line: Line, drawn: string, clues: Clues): Line[] {
    const wasTaken = this.#taken?.address === line.address;
    const length = wasTaken ? this.#taken?.length : this.#findEnd(drawn, clues);
    if (!length) return [line];
    const command = { ...line, text: line.text.slice(0, length) };
    const rest = { ...line, address: line.address + keyOf(command.text).length, text: line.text.slice(length) };
    return wasTaken ? [rest] : [command, rest];
  }

  #findEnd(text: string, { width, typed, isJobRunning }: Clues): number | null {
    const split = text.length < width / 2 ? null : this.prompts.split(text, width);
    if (!split) return null;
    const cells = textWidth(text);
    for (let edge = width; edge <= cells; edge += width) {
      const head = takeWidth(text, edge);
      if (head.length <= split.leading.length) continue;
      const rest = text.slice(head.length);
      const wasTypedSoFar = typed !== undefined && head.endsWith(typed) && rest.length > KEYSTROKES;
      if (wasTypedSoFar || this.prompts.isOwn(rest) || (isJobRunning && edge + width > cells)) return head.length;
    }
    return null;
  }
}
