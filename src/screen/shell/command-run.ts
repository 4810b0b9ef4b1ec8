import { orderOf } from '../../log/order.ts';
import type { Body } from '../../log/pane-record.ts';
import type { EventDraft } from '../../protocol/types.ts';
import { MAX_EVENT_TEXT } from '../../text/text.ts';
import { startsWithSpinner } from '../fingerprint.ts';
import type { Line } from '../screen.ts';
import { Failure, isFailure } from './failures.ts';
import { guessOutcome } from './outcome.ts';
import { OutputBuffer } from './output-buffer.ts';
import { Repaints } from './repaints.ts';
import type { ReportedCommand } from './reported-commands.ts';

/** A command that ends sooner has its output as its body and nowhere else. */
export const LONG_RUN_MS = 1000;
const QUIET_MS = { output: 5000, error: 1000 };
/** How long lines that may be the start of a repaint wait for the rest of it. */
const DOUBT_MS = 400;
const MAX_PREVIEW = 140;
const MAX_PASSAGE_MS = 30_000;
const MAX_HISTORICAL_PASSAGE_LINES = 100;
/** So that one burst of failures cannot push everything else out of the log. */
const MAX_FAILURES_AT_ONCE = 20;

export interface Sink {
  put(draft: EventDraft): void;
  putBody(id: string, body: Body): void;
  /** The date of a time on the monotonic clock. */
  dateOf(time: number): number;
  /** The present, or just after the newest event if the clock has been set back. */
  date(): number;
}

export interface EnteredCommand extends Line {
  order: string;
  /** It was typed with a space before it. */
  isPrivate: boolean;
  cwd: string | undefined;
  /** What its shell says of it. */
  reported: ReportedCommand | undefined;
}

/** Output that makes one event: a stretch of ordinary lines, or a failure. */
interface Passage {
  first: Line;
  buffer: OutputBuffer;
  failure: Failure | null;
  startedAt: number | null;
  grewAt: number | null;
  /** Its lines from this address on were taken back, so it needs them again if they are painted again. */
  rewoundTo?: number;
}

/** A command with its output; or output alone, where no command is known. Times are monotonic, or null for history. */
export class CommandRun {
  readonly repaints = new Repaints();
  readonly #output = new OutputBuffer();
  #open: Passage | null = null;
  #unsent = new Set<Passage>();
  #doubtful = { lines: [] as Line[], since: 0 };
  #failuresUnsent = 0;
  #hasGrown = true;
  #isLong: boolean;

  constructor(
    readonly command: EnteredCommand | null,
    private readonly startedAt: number | null,
    private readonly sink: Sink,
  ) {
    this.#isLong = command === null;
  }

  /** Whether there is output that will be reported once more time has passed. */
  get isHoldingOutput(): boolean {
    return this.#unsent.size > 0 || this.#doubtful.lines.length > 0;
  }

  /** Whether its shell has yet to say how it ended. */
  get isAwaitingExit(): boolean {
    return this.command?.reported !== undefined && this.command.reported.exitCode === undefined;
  }

  /** Takes the lines of a later capture, which may be old ones painted again. */
  carryOn(fresh: readonly Line[], now: number | null): void {
    if (now === null) {
      for (const line of fresh) this.push(line, now);
      return;
    }
    const since = this.#doubtful.lines.length > 0 ? this.#doubtful.since : now;
    const lines = [...this.#doubtful.lines, ...fresh];
    const repainted = this.repaints.among(lines, now, { mayWait: now - since < DOUBT_MS });
    this.#doubtful = { lines: repainted ? [] : lines, since };
    if (!repainted) return;
    const where = this.repaints.isInPlace ? 'in place' : 'elsewhere';
    for (const line of lines) this.push(line, now, repainted.has(line) ? where : 'no');
  }

  push(line: Line, now: number | null, seenBefore: 'no' | 'in place' | 'elsewhere' = 'no'): void {
    this.repaints.remember(line);
    if (seenBefore === 'elsewhere') return;
    this.#output.push(line);
    this.#hasGrown = true;
    const isUntold = seenBefore === 'no' || line.address >= (this.#open?.rewoundTo ?? Number.POSITIVE_INFINITY);
    if (isUntold && !startsWithSpinner(line.text)) this.#addToPassage(line, now);
  }

  /** The output so far is gone from the pane. `note`, if given, says in the body that more may be missing. */
  seal(note: string | null): void {
    this.#doubtful.lines = [];
    this.#output.seal(note);
  }

  rewind(address: number): void {
    this.#doubtful.lines = this.#doubtful.lines.filter((line) => line.address < address);
    this.#output.rewind(address);
    this.#hasGrown = true;
    // Each frame of a progress display takes the place of the last. A failure stays, though it is drawn over.
    const open = this.#open;
    if (!open || open.failure) return;
    const before = open.buffer.count;
    open.buffer.rewind(address);
    if (open.buffer.count === before) return;
    open.rewoundTo = Math.max(address, open.first.address);
    this.#unsent.add(open);
  }

  /** Another event comes between: later output must not join earlier output. */
  cut(): void {
    this.#open = null;
    this.#unsent.clear();
  }

  /** Reports what has changed while the command runs on. */
  flush(now: number | null): void {
    const wasLong = this.#isLong;
    this.#isLong ||= now === null || this.startedAt === null || now - this.startedAt >= LONG_RUN_MS;
    // Once output has events of its own, revising the command as well would say everything twice.
    if (this.#hasGrown) this.#reportCommand({ running: true, isRevised: !wasLong });
    this.#reportPassages();
    this.repaints.settle();
    this.#output.detach();
    this.#open?.buffer.detach();
  }

  end(): void {
    for (const line of this.#doubtful.lines.splice(0)) this.push(line, this.#doubtful.since);
    this.#reportCommand({ running: false, isRevised: true });
    this.#reportPassages();
  }

  #addToPassage(line: Line, now: number | null): void {
    const open = this.#open && !isOver(this.#open, now) ? this.#open : null;
    if (line.text === '') {
      open?.buffer.push(line);
      return;
    }

    const isCrowded = this.#failuresUnsent >= MAX_FAILURES_AT_ONCE;
    const belongs = open?.failure ? open.failure.absorb(line.text) || isCrowded : !isFailure(line.text);
    const passage = open && belongs ? open : this.#beginPassage(line, now);
    passage.buffer.push(line);
    passage.grewAt = now;
    this.#unsent.add(passage);
  }

  #beginPassage(first: Line, now: number | null): Passage {
    const failure = isFailure(first.text) ? new Failure(first.text) : null;
    if (failure && (now !== null || this.command)) this.#failuresUnsent++;
    this.#open = { first, buffer: new OutputBuffer(), failure, startedAt: now, grewAt: now };
    return this.#open;
  }

  #reportCommand({ running, isRevised }: { running: boolean; isRevised: boolean }): void {
    this.#hasGrown = false;
    const { command } = this;
    const { reported } = command ?? {};
    if (command?.text === '' && reported?.inferredText) {
      Object.assign(command, { text: reported.inferredText.trim(), isPrivate: reported.inferredText.startsWith(' ') });
    }
    if (!command?.text) return;
    const lines = this.#output.count;
    const body = this.#output.toBody();
    const guess = running ? undefined : guessOutcome(command.text, body.text.split('\n'));
    const draft: EventDraft = {
      ...this.#identify(command.order, this.startedAt),
      ...(reported && { source: 'hook', ts: reported.startedAt }),
      kind: 'command',
      text: command.text,
      cwd: command.cwd,
      meta: {
        ...(running && { running }),
        ...(command.isPrivate && { private: true }),
        ...(!running &&
          reported?.exitCode !== undefined && { exit_code: reported.exitCode, duration_ms: reported.durationMs }),
        lines,
        ...(lines > 0 && { preview: this.#output.ending(3, MAX_PREVIEW) }),
        ...(guess && { guess }),
      },
    };
    this.sink.putBody(draft.id, body);
    if (isRevised) this.sink.put(draft);
  }

  #reportPassages(): void {
    const passages = [...this.#unsent];
    // Output that is held back cannot come in later above a failure that is already in the log.
    const due = this.#isLong ? passages : passages.slice(0, passages.findLastIndex(({ failure }) => failure) + 1);
    for (const passage of due) {
      this.#unsent.delete(passage);
      if (passage.buffer.count > 0 && (this.#isLong || passage.failure)) this.#report(passage);
    }
    this.#failuresUnsent = 0;
  }

  #report({ first, buffer, failure, startedAt }: Passage): void {
    const draft: EventDraft = {
      ...this.#identify(orderOf(first), startedAt),
      kind: failure ? 'error' : 'output',
      text: failure?.summary ?? buffer.ending(8, MAX_EVENT_TEXT),
      meta: { lines: buffer.count },
    };
    this.sink.putBody(draft.id, { ...buffer.toBody(), partOf: this.command?.order });
    this.sink.put(draft);
  }

  #identify(order: string, time: number | null): Omit<EventDraft, 'kind' | 'text'> {
    if (time === null) return { id: order, order, ts: null, source: 'scrollback', historical: true };
    return { id: order, order, ts: this.sink.dateOf(time), source: 'screen', historical: false };
  }
}

function isOver({ buffer, failure, startedAt, grewAt }: Passage, now: number | null): boolean {
  if (now === null) return !failure && buffer.count >= MAX_HISTORICAL_PASSAGE_LINES;
  if (startedAt === null || grewAt === null) return true;
  return Math.abs(now - grewAt) > QUIET_MS[failure ? 'error' : 'output'] || now - startedAt > MAX_PASSAGE_MS;
}
