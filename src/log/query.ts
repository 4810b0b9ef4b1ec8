import { Refusal } from '../protocol/refusal.ts';
import type { Passage } from '../protocol/responses.ts';
import { fold, foldedRange } from '../text/fold.ts';
import { clip } from '../text/text.ts';

const MAX_QUERY = 200;
export const CONTEXT_LINES = 2;
const MAX_LINE = 300;
const SHOWN_BEFORE_MATCH = 60;

/** Text to look for: taken literally, in any letter case, within one line. */
export class Query {
  readonly text: string;
  readonly folded: string;

  constructor(typed: string) {
    const text = typed.trim();
    if (text === '' || text.length > MAX_QUERY || text.includes('\n')) {
      throw new Refusal(400, 'bad_q', `The text to search for must be one line of 1 to ${MAX_QUERY} characters.`);
    }
    this.text = text;
    this.folded = fold(text);
  }

  isIn(text: string): boolean {
    return fold(text).includes(this.folded);
  }

  /** The indexes of the lines that match, last first. */
  findIn(lines: readonly string[]): number[] {
    return [...lines.keys()].filter((index) => this.isIn(lines[index] ?? '')).reverse();
  }

  /** A line that matches, cut to the neighbourhood of the match, with the lines around it. */
  passageAt(lines: readonly string[], index: number): Passage {
    const line = lines[index] ?? '';
    const [start, end] = foldedRange(line, this.folded) ?? [0, 0];
    const isCut = line.length > MAX_LINE && start > SHOWN_BEFORE_MATCH;
    const lead = isCut ? `…${line.slice(start - SHOWN_BEFORE_MATCH, start)}` : line.slice(0, start);
    const head = lead.replace(/^…[\udc00-\udfff]/, '…');
    const context = (from: number, to: number) => lines.slice(Math.max(0, from), to).map((one) => clip(one, MAX_LINE));
    return {
      text: clip(head + line.slice(start), MAX_LINE),
      match: [head.length, head.length + end - start],
      before: context(index - CONTEXT_LINES, index),
      after: context(index + 1, index + 1 + CONTEXT_LINES),
    };
  }
}
