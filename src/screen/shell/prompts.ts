import { escapeRegExp } from '../../text/text.ts';
import { textWidth } from '../../text/width.ts';

const MAX_LEARNED = 24;
const MAX_PROMPT = 240;
const MAX_VOTES = 3;
/** So much of a prompt's first line is enough to find it after output that has no newline. */
const HEADER_START = 6;

const GLYPH = '[❯❮➜➤➔➙➛➝→⇒▶▸►›»λ✗✘✔✓⚡§∴❱⟩〉\ue0b0-\ue0c8]';
const END = '(?: |$)';
const ENVIRONMENT = String.raw`(?:\([\w.:/@+-]{1,60}\) ){0,3}`;
const WORD = /[\p{L}\p{N}_~/.-]+/gu;

/** Prompts that ordinary output does not look like. These need not have been seen first. */
const DISTINCTIVE = [
  String.raw`\[[\w.-]+@[^\]]{1,160}\](?: ?\([^)]{1,80}\))? ?[$#%]`,
  String.raw`[\w.-]+@[\w.-]+:[~/][^$#]{0,160}[$#]`,
  String.raw`[\w.-]+@[\w.-]+ [~/][^>#$]{0,160}[>#$]`,
  String.raw`[\w.-]+@[\w.-]+ [^\s%#$]{1,80} [%#$]`,
  String.raw`[\w.-]+:[^\s$]{1,80} [\w.-]+\$`,
  String.raw`-?(?:ba|z|k)?sh-\d\.\d+[$#]`,
  '[└╰]─+ ?[$#%>❯]',
  String.raw`➜ {2}\S+(?: git:\([^)]*\)(?: ✗)?)?`,
].map((shape) => new RegExp(`^${ENVIRONMENT}${shape}${END}`, 'u'));

/** Likely prompts, for a pane whose shell has not shown its own. */
const LIKELY = [new RegExp(`^${ENVIRONMENT}(?:[~/]\\S* ?)?[$❯]${END}`, 'u')];

const ENDS_LIKE_PROMPT = new RegExp(`^(?:.*(?:[$#%>]|${GLYPH}) |(?:.*\\D)?[$#%>])$`, 'u');
const STARTS_LIKE_PROMPT = new RegExp(`^.*?(?:[$#%>]|${GLYPH}) `, 'u');
const HEADER = /^[┌╭]|^(?:\(\S+\) )?[~/]|\w@\w| (?:on|via) [^\w\s]|^\S+ (?:on|via) \S|^# .* in [~/]/u;

export interface PromptLine {
  /** Output that had no newline of its own, left of the prompt. */
  leading: string;
  prompt: string;
  command: string;
}

/** Knows a pane's shell prompts: by their look, and from those that the cursor has been seen resting at. */
export class Prompts {
  /** The shell is zsh, whose long commands tmux does not know to be wrapped. */
  wrapsByHand = false;
  /** The prompts as they were seen, newest first, and the patterns that follow from them. */
  #learned: string[] = [];
  #shapes = [...DISTINCTIVE, ...LIKELY];
  #shapesAfterOutput: RegExp[] = [];
  #hasRightPrompt = false;
  #headerVotes = 0;
  #headerStart = '';
  #votedAt: number | null = null;

  /** Whether text left of a resting cursor could be a prompt, or else the prompt that it starts with. */
  static guess(left: string, { isTypedOn }: { isTypedOn: boolean }): string | null {
    if (left.length <= MAX_PROMPT && ENDS_LIKE_PROMPT.test(left)) return left;
    return isTypedOn ? (STARTS_LIKE_PROMPT.exec(left.slice(0, MAX_PROMPT))?.[0] ?? null) : null;
  }

  get hasLearned(): boolean {
    return this.#learned.length > 0;
  }

  learn(prompt: string): void {
    if (prompt.trim() === '' || prompt.length > MAX_PROMPT || prompt === this.#learned[0]) return;
    this.#learned = [structuredClone(prompt), ...this.#learned.filter((known) => known !== prompt)].slice(
      0,
      MAX_LEARNED,
    );
    this.#shapes = [...DISTINCTIVE, ...compile(this.#learned.map((known) => `^${shapeOf(known)}`))];
    this.#shapesAfterOutput = compile(this.#learned.map(shapeAfterOutput));
  }

  /** Text right of the cursor at an empty prompt is a right-hand prompt. */
  noteRightPrompt(): void {
    this.#hasRightPrompt = true;
  }

  /** Whether the cursor stands after a prompt. */
  isBefore(input: { left: string } | null): boolean {
    return input !== null && this.split(input.left, Number.POSITIVE_INFINITY) !== null;
  }

  /** Whether a line starts with a prompt exactly as it has been seen. */
  isOwn(text: string): boolean {
    return this.#learned.some((known) => known.trim().length > 1 && text.startsWith(known.trimEnd()));
  }

  split(text: string, width: number): PromptLine | null {
    const found = firstMatch(this.#shapes, text.slice(0, MAX_PROMPT + 1)) ?? firstMatch(this.#shapesAfterOutput, text);
    if (!found) return null;
    const typed = this.#withoutRightPrompt(
      text.slice(found.end),
      textWidth(text) >= width - 2 && textWidth(text) <= width,
    );
    return { leading: text.slice(0, found.start), prompt: text.slice(found.start, found.end), command: typed.trim() };
  }

  /**
   * Where the first line of a two-line prompt starts in the line above it; null if the prompt has one line. Each prompt
   * seen adds to the evidence.
   */
  findHeader(
    above: string | null,
    { prompt, address }: { prompt: string; address: number },
    folder: string,
  ): number | null {
    if (!isBare(prompt) || above === null) return null;
    const looksRight = looksLikeHeader(above, folder);
    // A prompt is seen again with every key that is typed at it.
    const vote = address === this.#votedAt ? 0 : looksRight ? 1 : -1;
    this.#headerVotes = Math.max(-MAX_VOTES, Math.min(MAX_VOTES, this.#headerVotes + vote));
    this.#votedAt = address;
    if (this.#headerVotes <= 0) return null;

    const start = this.#headerStart.length === HEADER_START ? Math.max(0, above.lastIndexOf(this.#headerStart)) : 0;
    this.#headerStart = above.slice(start, start + HEADER_START);
    return start;
  }

  /** Whether the prompt may have two lines, and this could be its first. */
  mayBeHeader(text: string, folder: string): boolean {
    const [latest] = this.#learned;
    const mayHaveTwo = this.#headerVotes > 0 || latest === undefined || (isBare(latest) && this.#headerVotes === 0);
    return mayHaveTwo && looksLikeHeader(text, folder) && !this.split(text, Number.POSITIVE_INFINITY);
  }

  #withoutRightPrompt(typed: string, reachesEdge: boolean): string {
    if (!this.#hasRightPrompt && !reachesEdge) return typed;
    const gaps = [...typed.matchAll(this.#hasRightPrompt && reachesEdge ? / {2,}/g : / {6,}/g)];
    const widest = gaps.reduce((best, gap) => (gap[0].length >= (best?.[0].length ?? 0) ? gap : best), gaps[0]);
    return typed.slice(0, widest?.index);
  }
}

/** A line that says nothing of where it is, apart from tags such as `(venv)` or `[Docker]`, leaves that to the line above. */
function isBare(prompt: string): boolean {
  return /^[└╰]/.test(prompt) || !/[\p{L}~/]/u.test(prompt.replace(/\(\S+\)|\[[\w -]+\]|λ/g, ''));
}

function looksLikeHeader(text: string, folder: string): boolean {
  return (folder !== '' && text.split(/[\s/]/, 4).includes(folder)) || HEADER.test(text);
}

function firstMatch(shapes: readonly RegExp[], text: string): { start: number; end: number } | null {
  for (const shape of shapes) {
    const match = shape.exec(text);
    if (match) return { start: match.index, end: match.index + match[0].length };
  }
  return null;
}

function compile(sources: string[]): RegExp[] {
  return [...new Set(sources)].map((source) => new RegExp(source, 'u'));
}

/** After output that has no newline, a prompt's start is only clear if it is a bracket or is known to the letter. */
function shapeAfterOutput(prompt: string): string {
  const literal = prompt.trimEnd();
  if (/^\[.{4}/.test(literal)) return shapeOf(prompt);
  // zsh and fish mark such output, and pad it so that the prompt wraps to the next row.
  return `${literal.length >= 5 ? '' : '(?<=[%#⏎¶] {2,200})'}${escapeRegExp(literal)}${END}`;
}

/** A pattern for a prompt that lets its directory, branch, time and status change. */
function shapeOf(prompt: string): string {
  const body = prompt.trimEnd().replace(new RegExp(`^${ENVIRONMENT}(?=.)`, 'u'), '');
  const last = [...body].at(-1) ?? '';
  const head = body.slice(0, -last.length);
  const end = `${escapeRegExp(last)}${prompt.endsWith(' ') ? END : ''}`;
  const whole = (middle: string): string => `${ENVIRONMENT}${middle}${end}`;

  if (new RegExp(GLYPH, 'u').test(last) && /[\p{L}\p{N}~/]/u.test(head)) return whole(String.raw`\S.{0,200}?`);
  // A lone word, as in `host%`, is the only thing that tells such a prompt from `50% done`.
  if (/^[\w.-]*$/.test(head) || !/[$#%>]/.test(last)) return whole(escapeRegExp(head));

  const [core = '', space = ''] = /^(.*?)(?: ?\([^()]*\)| ?\[[\d|]+\])*( ?)$/u.exec(head)?.slice(1) ?? [];
  const pieces = core.split(WORD).map(escapeRegExp);
  const words = core.match(WORD) ?? [];
  const loose = pieces.map((piece, index) => piece + wordShape(words[index])).join('');
  return whole(`${loose}(?: ?\\([^()]*\\)| ?\\[[\\d|]+\\])*${space}`);
}

function wordShape(word: string | undefined): string {
  if (word === undefined) return '';
  if (/^\d+$/.test(word)) return String.raw`\d+`;
  return /^[~/]/.test(word) ? String.raw`[~/][^\s$#%>]*` : String.raw`[\p{L}\p{N}_~/.+@-]+`;
}
