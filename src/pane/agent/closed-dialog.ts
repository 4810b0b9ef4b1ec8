import type { LogEvent } from '../../protocol/types.ts';
import type { Block } from '../../screen/agent/blocks.ts';
import type { AgentScreen } from '../../screen/agent/read.ts';
import { lettersOf, startAlike } from '../../screen/agent/wording.ts';
import type { OpenDialog } from './open-dialog.ts';

/** A call that is cancelled later than this may have been allowed, and then interrupted. */
const VERDICT_MS = 2000;
const COMPARED_LETTERS = 60;
/** Fewer could be anywhere in a dialog by chance. */
const TELLING_LETTERS = 8;
const REFUSING = /^(?:No|Reject|Cancel)\b/;
const LANDMARKS: Block['kind'][] = ['prompt', 'reply', 'error', 'answer', 'refusal', 'other'];
const DISMISSED = 'Dismissed';
const UNKNOWN = 'Answered in the terminal; the choice was not seen';

/** What the screen shows of the conversation, once a dialog has closed. */
export interface ScreenAfterDialog extends Pick<AgentScreen, 'isRunning'> {
  blocks: Block[];
  isAsking: boolean;
}

/**
 * Gathers the evidence of how a dialog was answered. A key such as Esc or a digit chooses without moving the highlight,
 * and a slow agent seems to work on after a refusal, so a request counts as allowed only once its effect is seen.
 */
export class ClosedDialog {
  #echoed: string | undefined;
  /** What the screen has told of the request. `unclear`: nothing that follows can show that it was allowed. */
  #shown: 'allowed' | 'refused' | 'unclear' | undefined;
  /** What the transcript has told of the call. One that failed may have been allowed or not. */
  #call: 'done' | 'failed' | undefined;
  #firstSeenAt: number | undefined;
  #restingSince: number | undefined;
  #hasTurnEnded = false;
  readonly #callIds = new Set<string>();

  constructor(
    private readonly open: OpenDialog,
    /** The time of its question's event. */
    private readonly askedAt: number | null,
  ) {}

  get id(): string {
    return this.open.id;
  }

  get answer(): string {
    const { options, selected } = this.open.dialog;
    const highlighted = options[selected ?? -1] ?? DISMISSED;
    const refusing = [highlighted, ...options].find((option) => REFUSING.test(option));
    const known = this.#echoed ?? this.open.chosen;
    if (known !== undefined) return known;
    if (this.#shown === 'refused') return this.#call === 'done' ? UNKNOWN : (refusing ?? DISMISSED);
    const wasAllowed = this.#call ? this.#call === 'done' : this.#shown === 'allowed';
    return wasAllowed && refusing && refusing !== highlighted ? highlighted : UNKNOWN;
  }

  /** `later` is how many dialogs followed this one with no pause between, as the questions of a form do. */
  noteScreen(screen: ScreenAfterDialog, later: number, now: number): void {
    const { blocks, isRunning } = screen;
    const isSameTurn = this.#isSameTurn(blocks);
    const hadStopped = now - (this.#restingSince ?? now) > VERDICT_MS;
    this.#restingSince = isRunning ? undefined : (this.#restingSince ?? now);
    this.#firstSeenAt ??= now;
    this.#hasTurnEnded ||= (hadStopped && isRunning) || (this.open.showsBlocks && !isSameTurn);
    if (this.#hasTurnEnded) return;

    const fresh = withoutEach(lastTurnOf(blocks), isSameTurn ? lastTurnOf(this.open.blocks) : []);
    this.#echoed = fresh.filter(({ kind }) => kind === 'answer').at(-1 - later)?.text ?? this.#echoed;
    if (this.#shown === 'allowed' || this.#shown === 'refused') return;

    const refusals = fresh.filter(({ kind }) => kind === 'refusal');
    const isSoon = now - this.#firstSeenAt <= VERDICT_MS;
    if (later === 0 && refusals.some(({ mayBeInterrupt }) => isSoon || !mayBeInterrupt)) this.#shown = 'refused';
    else if (refusals.length > 0 || hadStopped) this.#shown = 'unclear';
    else if (!this.#shown && this.#hasGoneOn(screen, fresh)) this.#shown = 'allowed';
  }

  /** Takes the transcript's tool calls of its turn. Where several fit the dialog, all must have been made. */
  noteCalls(calls: LogEvent[]): void {
    if (this.#call) return;
    for (const call of calls) if (this.#asksAbout(call)) this.#callIds.add(call.id);
    const outcomes = calls.filter(({ id }) => this.#callIds.has(id)).map(({ meta }) => meta ?? {});
    if (outcomes.some(({ failed, exit_code = 0 }) => failed || exit_code < 0)) this.#call = 'failed';
    else if (outcomes.length > 0 && !outcomes.some(({ running }) => running)) this.#call = 'done';
  }

  /** Some agents go on after a refusal too, so the place where that would stand must be in sight. */
  #hasGoneOn({ blocks, isAsking }: ScreenAfterDialog, fresh: Block[]): boolean {
    if (!this.open.showsBlocks) return false;
    const turn = lastTurnOf(blocks);
    const unbroken = turn.slice(turn.findLastIndex(({ kind }) => kind === 'cut') + 1);
    const start = unbroken.findIndex((block) => LANDMARKS.includes(block.kind) && !fresh.includes(block));
    if (start < 0) return false;
    const isSaid = (block: Block) => (block.kind === 'reply' || block.kind === 'error') && fresh.includes(block);
    return isAsking || unbroken.slice(start).some(isSaid);
  }

  /** False if the last prompt in sight is newer than the one that stood above the dialog. */
  #isSameTurn(blocks: Block[]): boolean {
    const [before, after] = [promptsOf(this.open.blocks), promptsOf(blocks)];
    const newest = after.at(-1);
    return !newest || before.length === 0 || !withoutEach(after, before).includes(newest);
  }

  #asksAbout({ id, ts, text, meta }: LogEvent): boolean {
    if (id === this.open.callId) return true;
    // The same command or file may have been asked about before.
    const isCurrent = meta?.running || (ts ?? 0) + (meta?.duration_ms ?? 0) >= (this.askedAt ?? Infinity);
    const subject = lettersOf(text.startsWith('$ ') ? text : text.replace(/^\S+ (?:.*\/)?/, ''));
    if (!isCurrent || subject === '') return false;
    const lines = this.open.dialog.text.split('\n').map(lettersOf);
    if (subject.length < TELLING_LETTERS) return lines.includes(subject);
    return lines.join('').includes(subject.slice(0, COMPARED_LETTERS));
  }
}

function lastTurnOf(blocks: Block[]): Block[] {
  const start = blocks.findLastIndex(({ kind }) => kind === 'prompt');
  return start < 0 ? blocks : blocks.slice(start);
}

function promptsOf(blocks: Block[]): Block[] {
  return blocks.filter(({ kind }) => kind === 'prompt');
}

function withoutEach(blocks: Block[], unwanted: Block[]): Block[] {
  const remaining = [...blocks];
  for (const known of unwanted) {
    const index = remaining.findIndex((block) => isRedrawn(known, block));
    if (index >= 0) remaining.splice(index, 1);
  }
  return remaining;
}

/** A message may have grown, or been wrapped anew. */
function isRedrawn(known: Block, { kind, text }: Block): boolean {
  if (kind !== known.kind) return false;
  if (text.split('\n', 1)[0] === known.text.split('\n', 1)[0]) return true;
  return kind === 'reply' && startAlike(lettersOf(known.text), lettersOf(text));
}
