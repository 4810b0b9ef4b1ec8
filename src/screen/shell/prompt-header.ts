import { withZeros } from '../fingerprint.ts';
import { isInColumns } from './completions.ts';

const MAX_ROWS = 3;
const MAX_VOTES = 3;
/** A prompt that once had nothing above it is not talked into a header by a run of commands that end alike. */
const RULED_OUT = -50;
/** So much of a prompt's first line is enough to find it after output that has no newline. */
const START_LENGTH = 6;
const CORNER = /^[└╰┗╚]/;
const HEADER = /^[┌╭┏╔┬]|^(?:\(\S+\) )?[~/]|\w@\w| (?:on|via) [^\w\s]|^\S+ (?:on|via) \S|^# .* in [~/]|^\S+ in [~/]/u;

/** The lines above a prompt, the nearest first. Null stands for another prompt, or the top of the pane. */
export type LinesAbove = readonly (string | null)[];

/** Knows the lines that a prompt draws above the one that is typed on: by their look, or by their coming back each time. */
export class PromptHeader {
  #lookVotes = 0;
  #rows = Array.from({ length: MAX_ROWS }, () => ({
    text: null as string | null,
    votes: 0,
    ruledOutFor: null as string | null,
  }));
  #start = '';
  /** The last prompt without its words. */
  #marks = '';

  get isKnown(): boolean {
    return this.#hasRow(0);
  }

  copy(): PromptHeader {
    const copy = new PromptHeader();
    [copy.#lookVotes, copy.#start, copy.#marks] = [this.#lookVotes, this.#start, this.#marks];
    copy.#rows = structuredClone(this.#rows);
    return copy;
  }

  /** Takes the evidence of one more prompt. */
  learn(above: LinesAbove, prompt: string, folder: string): void {
    const [nearest = null] = above;
    if (isBare(prompt) && nearest !== null) {
      const vote = looksLikeHeader(nearest, folder) ? 1 : -1;
      this.#lookVotes = Math.max(-MAX_VOTES, Math.min(MAX_VOTES, this.#lookVotes + vote));
    }
    const marks = prompt.replace(/[\p{L}\p{N}\s_~/.()*-]+/gu, '');
    // Above a prompt that says enough by itself, other lines that come back are the output of commands that end alike.
    const mayHaveHeader = isBare(prompt) || nearest === '' || looksLikeHeader(nearest ?? '', folder);
    for (const [index, row] of this.#rows.entries()) {
      const text = above[index] ?? null;
      const isAlike = text !== null && row.text !== null && resembles(text, row.text);
      const isVote =
        isAlike && mayHaveHeader && row.ruledOutFor !== marks && !mayBeListed(text, row.text ?? '', folder);
      if (text === null) Object.assign(row, { votes: RULED_OUT, ruledOutFor: structuredClone(marks) });
      else if (isAlike) row.votes = Math.min(MAX_VOTES, row.votes + Number(isVote));
      // Another prompt, such as that of another host, has to show a header of its own.
      else if (row.text !== null)
        row.votes = Math.min(row.votes, marks === this.#marks ? Math.max(-MAX_VOTES, row.votes - 1) : 0);
      // Output that has no newline takes the place of a blank line.
      if (row.text !== '' || row.votes <= 0) row.text = structuredClone(text?.slice(0, 400) ?? null);
    }
    this.#marks = structuredClone(marks);
    if (nearest !== null && this.find(above, prompt, folder).start === 0) this.#start = nearest.slice(0, START_LENGTH);
  }

  /** These lines were seen to be taken away with the prompt. */
  trust(lines: readonly string[]): void {
    for (const [index, row] of this.#rows.entries()) {
      const text = lines[index] ?? null;
      Object.assign(row, {
        text: structuredClone(text),
        votes: text === null ? RULED_OUT : MAX_VOTES,
        ruledOutFor: null,
      });
    }
    this.#lookVotes = lines.length > 0 ? MAX_VOTES : -MAX_VOTES;
  }

  /** How many of the lines above a prompt are its own, and where it starts in the topmost of them. */
  find(above: LinesAbove, prompt: string, folder: string): { count: number; start: number | null } {
    const [nearest = null] = above;
    const isByLook = CORNER.test(prompt) || (this.#lookVotes > 0 && isBare(prompt));
    if (nearest === null || !(isByLook || this.#hasRow(0))) return { count: 0, start: null };

    const start = this.startIn(nearest);
    if (start > 0) return { count: 1, start };
    if (!this.#fits(0, nearest) && !(isByLook && looksLikeHeader(nearest, folder))) return { count: 0, start: null };
    let count = 1;
    while (count < MAX_ROWS && (above[count] === '' || this.#fits(count, above[count] ?? null))) count++;
    return { count, start: 0 };
  }

  /** Where the header's last line starts in a line that output may have run into, or -1. */
  startIn(text: string): number {
    return this.#start.length === START_LENGTH ? text.lastIndexOf(this.#start) : -1;
  }

  /** Whether a line is one of the header to the letter, its clock apart. A directory alone could be `pwd`'s. */
  isCopy(text: string): boolean {
    const isSame = (row: { text: string | null; votes: number }): boolean =>
      row.votes > 0 && withZeros(row.text ?? '') === withZeros(text);
    return !/^(?:[~/]\S*)?$/.test(text) && this.#rows.some(isSame);
  }

  mayExistAbove(prompt: string | undefined): boolean {
    return prompt === undefined || this.#hasRow(0) || CORNER.test(prompt) || (isBare(prompt) && this.#lookVotes >= 0);
  }

  /** Whether a line could be one of a header that is still being drawn. */
  mayHold(text: string, folder: string): boolean {
    return text !== '' && (looksLikeHeader(text, folder) || this.#rows.some((_, index) => this.#fits(index, text)));
  }

  #hasRow(index: number): boolean {
    return (this.#rows[index]?.votes ?? 0) > 0;
  }

  #fits(index: number, text: string | null): boolean {
    const known = this.#rows[index]?.text ?? null;
    return this.#hasRow(index) && text !== null && known !== null && resembles(text, known);
  }
}

/** A line that says nothing of where it is, apart from tags such as `(venv)` or `[Docker]`, leaves that to the line above. */
function isBare(prompt: string): boolean {
  return CORNER.test(prompt) || !/[\p{L}~/]/u.test(prompt.replace(/\(\S+\)|\[[\w -]+\]|λ/g, ''));
}

function looksLikeHeader(text: string, folder: string): boolean {
  return (folder !== '' && text.split(/[\s/]/, 4).includes(folder)) || HEADER.test(text);
}

/** Output comes back too: as names in columns, or as one plain word, such as `Compiling`, before different ones. */
function mayBeListed(text: string, earlier: string, folder: string): boolean {
  const isSame = withZeros(text) === withZeros(earlier);
  return (isInColumns([text]) || (!isSame && /^\s*\p{L}+ /u.test(text))) && !looksLikeHeader(text, folder);
}

/** Two lines start alike if they have the same first word, or the same marks around other words. */
function resembles(left: string, right: string): boolean {
  const [one, other] = [left, right].map((text) => text.trim().slice(0, 80));
  if (!one || !other) return one === other;
  const firstWord = (text: string): string => withZeros(text.split(' ', 1)[0] ?? '');
  const marks = (text: string): string => /^(?:[^\p{L}\p{N}\s~/.-]|\s)+/u.exec(text)?.[0].slice(0, 2) ?? '';
  const isSameWord = firstWord(one) === firstWord(other) && firstWord(one) !== '0';
  return isSameWord || (marks(one) !== '' && marks(one) === marks(other));
}
