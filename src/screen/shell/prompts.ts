import { escapeRegExp } from '../../text/text.ts';
import { textWidth } from '../../text/width.ts';
import { withZeros } from '../fingerprint.ts';
import { isCompletionList } from './completions.ts';
import { PromptHeader } from './prompt-header.ts';
import { CONTINUATION_PROMPT, isParseError, withoutParserState } from './syntax.ts';

const MAX_LEARNED = 24;
const MAX_PROMPT = 240;

const GLYPH = '[❯❮➜➤➔➙➛➝→⇒▶▸►›»λ✗✘✔✓⚡§∴❱⟩〉\ue0b0-\ue0c8]';
const END = '(?: |$)';
const ENVIRONMENT = String.raw`(?:\([\w.:/@+-]{1,60}\) ){0,3}`;
const LOGIN = new RegExp(String.raw`(?<=^${ENVIRONMENT})[\w.-]+@[\w.-]+`, 'u');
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
const STARTS_LIKE_PROMPT = new RegExp(`^.*?(?:[$#%>]|${GLYPH}) (?:(?:~|~?/\\S*) $)?`, 'u');
/** A last character that output seldom has. */
const RARE_MARK = new RegExp(`${GLYPH}|\\p{Extended_Pictographic}|\\p{Co}`, 'u');
const PATH = /(?<=^|\s)[~/]\S*/;
/** What a theme leaves of its prompt once a line is entered. */
const TRANSIENT = /^[❯›»λ➜→$] /;

export interface PromptLine {
  /** Output that had no newline of its own, left of the prompt. */
  leading: string;
  prompt: string;
  command: string;
  /** The command has a space before it. */
  isPrivate: boolean;
}

interface Span {
  start: number;
  end: number;
}

/** Knows a pane's shell prompts: by their look, and from those that the cursor has been seen resting at. */
export class Prompts {
  /** The shell is zsh, whose long commands tmux does not know to be wrapped. */
  wrapsByHand = false;
  /** The name of the shell's directory. */
  folder = '';
  /** The widths at which such commands have been seen cut. */
  readonly wrapWidths = new Set<number>();
  readonly header = new PromptHeader();
  /** The prompt for a command's further lines, where it is not one of the usual ones. */
  continuation: string | null = null;
  /** The shorter prompt that takes the place of the usual one when a line is entered. */
  transient: string | null = null;
  /** The prompts as they were seen, newest first, and the patterns that follow from them. */
  #learned: string[] = [];
  #shapes = [...DISTINCTIVE, ...LIKELY];
  #shapesFromLogin: RegExp[] = [];
  #shapesAfterOutput: RegExp[] = [];
  /** The right-hand prompt as it was last seen. */
  #rightPrompt: string | null = null;
  /** What scrollback's commands were entered at, until the first prompt that is learned shows it to be transient or not. */
  #loneMark: string | null = null;

  /** Whether text left of a resting cursor could be a prompt, or else the prompt that it starts with. */
  static guess(left: string, { isTypedOn }: { isTypedOn: boolean }): string | null {
    if (left.length <= MAX_PROMPT && ENDS_LIKE_PROMPT.test(left)) return left;
    return isTypedOn ? (STARTS_LIKE_PROMPT.exec(left.slice(0, MAX_PROMPT))?.[0] ?? null) : null;
  }

  /** The transient prompt that a line starts with, going by its look. */
  static guessTransient(text: string): string | null {
    return TRANSIENT.exec(text)?.[0] ?? null;
  }

  get hasLearned(): boolean {
    return this.#learned.length > 0;
  }

  /** The mark that ends the prompt, if it is one that a transient prompt would leave. */
  get lastMark(): string | null {
    return Prompts.guessTransient(this.#learned[0]?.slice(-2) ?? '');
  }

  /** The transient prompt, known or expected, without any words of the user's. */
  get transientMark(): string | undefined {
    return Prompts.guessTransient(this.transient ?? this.#loneMark ?? '') ?? undefined;
  }

  learn(prompt: string): void {
    if (prompt.trim() === '' || prompt.length > MAX_PROMPT || prompt === this.#learned[0]) return;
    // A capture can fall before a prompt's last space.
    if (`${prompt} ` === this.#learned[0]) return;
    this.#learned = [structuredClone(prompt), ...this.#learned.filter((known) => known !== prompt)].slice(
      0,
      MAX_LEARNED,
    );
    this.#compile();
    this.#adoptLoneMark();
  }

  learnTransient(prompt: string): void {
    if (prompt === this.transient || prompt.length > MAX_PROMPT) return;
    this.transient = structuredClone(prompt);
    this.#compile();
  }

  /** Scrollback that has the prompt's last mark at the start of lines, and the whole prompt on none that ran, was redrawn. */
  inferTransient(lines: readonly string[]): void {
    const mark = this.hasLearned ? this.lastMark : lines.map(Prompts.guessTransient).findLast(isSeldomPrinted);
    if (!mark || !lines.some((text) => text.startsWith(mark))) return;
    const ranUnderWhole = (text: string, index: number): boolean => {
      // A prompt that is not known yet is any text before the mark.
      const afterMark = /\S/.test(text.split(mark, 1)[0] ?? '') ? text.split(mark, 2)[1] : undefined;
      const command = this.hasLearned ? this.split(text, 0)?.command : afterMark;
      const below = lines[index + 1] ?? '';
      return (
        command !== undefined && !text.endsWith('^C') && !isCompletionList(command, [below]) && !isParseError(below)
      );
    };
    // The last line may still be open, above a search.
    if (!lines.slice(0, -1).some(ranUnderWhole)) this.expectTransient(mark);
  }

  /** Commands were entered at this mark. It is the transient prompt if the shell's own turns out to end with it. */
  expectTransient(mark: string): void {
    this.#loneMark = structuredClone(mark);
    this.#adoptLoneMark();
  }

  /** Text right of the cursor at an empty prompt is a right-hand prompt. */
  noteRightPrompt(text: string): void {
    this.#rightPrompt = structuredClone(text.trim());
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
    const found = this.#find(text);
    if (!found) return null;
    const typed = this.#withoutRightPrompt(
      text.slice(found.end),
      textWidth(text) >= width - 2 && textWidth(text) <= width,
    );
    const prompt = text.slice(found.start, found.end);
    const command = typed.trim();
    const isPrivate = command !== '' && typed.length - typed.trimStart().length > this.#padding(prompt);
    return { leading: text.slice(0, found.start), prompt, command, isPrivate };
  }

  /** A line without its continuation prompt, or null if it has none. */
  continued(text: string): string | null {
    const own = this.continuation;
    if (this.isOwn(text)) return null;
    const rest = withoutParserState(text);
    if (own !== null && `${rest} `.startsWith(own)) return rest.slice(own.length);
    const marked = [text, rest].find((line) => CONTINUATION_PROMPT.test(line));
    return marked?.replace(CONTINUATION_PROMPT, '') ?? null;
  }

  /** Whether the prompt has several lines or is not known yet, and this could be one of the upper ones. */
  mayBeHeader(text: string, folder: string): boolean {
    const mayHaveSeveral = this.header.mayExistAbove(this.#learned[0]);
    return mayHaveSeveral && this.header.mayHold(text, folder) && !this.split(text, Number.POSITIVE_INFINITY);
  }

  /** Output can run into a prompt's first word, as in `okdev@box:~$`, so what is known outweighs the look of the whole. */
  #find(text: string): Span | null {
    const head = text.slice(0, MAX_PROMPT + 1);
    const whole = firstMatch(this.#shapes, head);
    if (!whole) return firstMatch(this.#shapesAfterOutput, text) ?? this.#afterHeader(text);
    const known = firstMatch(this.#shapesFromLogin, head);
    return known?.end === whole.end && /[\w.-]/.test(text[known.start - 1] ?? '') ? known : this.#narrowed(whole, head);
  }

  /** A header that is drawn over a row that used to wrap goes on, for tmux, in the prompt's last line. */
  #afterHeader(text: string): Span | null {
    const padding = this.header.isKnown ? / {2,}/.exec(text.slice(0, MAX_PROMPT)) : null;
    if (!padding || !this.header.isCopy(text.slice(0, padding.index))) return null;
    const start = text.length - text.slice(padding.index).trimStart().length;
    const prompt = firstMatch(this.#shapes, text.slice(start, start + MAX_PROMPT + 1));
    return prompt && { start, end: start + prompt.end };
  }

  /** A prompt that names the directory has not changed, if that has not. */
  #narrowed({ end }: Span, text: string): Span {
    const shown = text.slice(0, end).trimEnd();
    const here = this.#learned.map((known) => known.trimEnd()).filter((known) => shown.endsWith(known));
    const known = here.includes(shown) ? undefined : here.find((prompt) => this.folder && prompt.includes(this.folder));
    const start = known ? shown.length - known.length : 0;
    return { start: /[^\s/)]/.test(shown[start - 1] ?? ' ') ? start : 0, end };
  }

  #adoptLoneMark(): void {
    const mark = this.#loneMark;
    if (mark === null || !this.hasLearned) return;
    this.#loneMark = null;
    if (mark === this.lastMark && !this.split(mark, 0)) this.learnTransient(mark);
  }

  #compile(): void {
    const all = [...this.#learned, ...(this.transient ? [this.transient] : [])];
    this.#shapes = [...DISTINCTIVE, ...compile(all.map((known) => `^${shapeOf(known)}`))];
    this.#shapesFromLogin = compile(all.flatMap(shapeFromLogin));
    this.#shapesAfterOutput = [...this.#shapesFromLogin, ...compile(all.map(shapeAfterOutput))];
  }

  /** The spaces that end a prompt, beyond the one that its pattern takes. */
  #padding(text: string): number {
    const known = this.#learned.find((prompt) => text.startsWith(prompt.trimEnd())) ?? this.#learned[0] ?? '';
    return Math.max(0, known.length - known.trimEnd().length - 1);
  }

  #withoutRightPrompt(typed: string, reachesEdge: boolean): string {
    const right = this.#rightPrompt;
    if (right === null && !reachesEdge) return typed;
    // A long command leaves no gap before it.
    if (right && reachesEdge && withZeros(typed.slice(-right.length)) === withZeros(right) && !/ {2}/.test(typed))
      return typed.slice(0, -right.length);
    const gaps = [...typed.matchAll(right !== null && reachesEdge ? / {2,}/g : / {6,}/g)];
    const widest = gaps.reduce((best, gap) => (gap[0].length >= (best?.[0].length ?? 0) ? gap : best), gaps[0]);
    return typed.slice(0, widest?.index);
  }
}

/** Tools such as yarn print a `$` before each command that they run. */
export function isSeldomPrinted(mark: string | null): boolean {
  return mark !== null && mark !== '$ ';
}

function firstMatch(shapes: readonly RegExp[], text: string): Span | null {
  for (const shape of shapes) {
    const match = shape.exec(text);
    if (match) return { start: match.index, end: match.index + match[0].length };
  }
  return null;
}

function compile(sources: string[]): RegExp[] {
  return [...new Set(sources)].map((source) => new RegExp(source, 'u'));
}

/** A prompt that starts with `user@host` can be found anywhere in a line, whatever has become of its directory. */
function shapeFromLogin(prompt: string): string[] {
  const login = LOGIN.exec(prompt)?.[0];
  return login ? [`${ENVIRONMENT}(?=${escapeRegExp(login)})${shapeOf(prompt)}`] : [];
}

/** After output that has no newline, any other prompt's start is only clear if it is a bracket or is known to the letter. */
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

  const aroundPath = body.split(PATH);
  // The directory can come last, after a mark.
  if (aroundPath.length === 2 && aroundPath[0] && aroundPath[1] === '' && /[\p{L}\p{N}~/]/u.test(last)) {
    return `${ENVIRONMENT}${escapeRegExp(aroundPath[0])}[~/]\\S*${END}`;
  }
  if (RARE_MARK.test(last) && /[\p{L}\p{N}~/]/u.test(head)) {
    const indent = /^ */.exec(head)?.[0];
    return whole(String.raw`${indent}\S.{0,200}?`);
  }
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
