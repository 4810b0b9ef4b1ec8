import { orderAfter } from '../../log/order.ts';
import type { PaneLog } from '../../log/pane-log.ts';
import type { EventDraft, LogEvent, Question } from '../../protocol/types.ts';
import type { Block } from '../../screen/agent/blocks.ts';
import type { AgentScreen } from '../../screen/agent/read.ts';
import { keyOf, lettersOf } from '../../screen/agent/wording.ts';
import type { Dialog } from '../../screen/screen.ts';
import { randomId } from '../../text/text.ts';
import { ClosedDialog } from './closed-dialog.ts';
import type { AgentObservation } from './context.ts';
import { REDRAW_MS } from './half-drawn.ts';
import { OpenDialog } from './open-dialog.ts';
import { type CallFindings, PendingCalls } from './pending-calls.ts';
import type { PollTimer } from './poll-timer.ts';
import type { Sections } from './sections.ts';

const COMPARED_LETTERS = 60;
const MAX_CALLS = 20;
const MAX_CLOSED = 20;
/** A dialog that outlasts an interruption by more than this was not what caused it. */
const MAX_CLOSING_MS = 3000;

type Asked = Pick<EventDraft, 'text' | 'meta'>;

/**
 * Logs the questions that an agent asks, and their answers. A transcript may tell of the same ones: whichever source is
 * first makes the event. `meta.entry` then names the transcript's event, and an answer's `meta.question` its question.
 */
export class AgentQuestions {
  readonly calls = new PendingCalls(() => this.#runningCalls());
  #open: OpenDialog | null = null;
  /** The dialogs of this turn, whose answers the transcript may still tell. */
  #closed: ClosedDialog[] = [];
  /** The last of them, and any that it followed with no pause between. The screen may still tell of these. */
  #form: ClosedDialog[] = [];
  #unclearSince: number | null = null;
  #blocks: Block[] = [];
  /** A slash command was being typed at rest, so a menu that follows is the user's own doing. */
  #followsCommand = false;
  /** The transcript's latest questions, in the order in which it will give their answers. */
  #unanswered: string[] = [];
  #wasAsking = false;

  constructor(
    private readonly log: PaneLog,
    private readonly sections: Sections,
    private readonly timer: PollTimer,
  ) {}

  get current(): Question | null {
    return this.#open?.question ?? null;
  }

  /** The dialog that `current` stands for. */
  get dialog(): Dialog | null {
    return this.#open?.dialog ?? null;
  }

  /** It goes last in a poll. */
  noteCalls(findings: CallFindings | undefined, now: number): void {
    this.calls.apply(findings);
    this.#open?.noteCalls(this.calls.all);
    if (this.calls.isBehind) this.timer.set(now);
    this.reviseAnswers();
  }

  choose(option: number, label?: string): void {
    this.#open?.choose(option, label);
  }

  /** Notes the end of a question. It goes before anything else is logged, so that the answer precedes its effects. */
  followAnswers(reading: AgentScreen, { screen, now, date }: AgentObservation): void {
    const { dialog, isRunning } = reading;
    const blocks = blocksOf(reading);
    // A dialog that comes after a rest belongs to a turn of which nothing has been seen.
    if (blocks) this.#blocks = dialog || isRunning ? blocks : [];
    if (reading.input) this.#followsCommand = reading.input.isCompleting && !reading.isRunning;
    const isRedrawn = dialog !== null && this.#open?.update(dialog, screen, now);
    const isRemnant = dialog !== null && !isRedrawn && this.#open?.mayHaveLeft(dialog, screen);
    if (this.#mayBeHalfDrawn(reading, now, { isRemnant })) return;

    const wasOpen = this.#open !== null;
    const closed = this.#open && !isRedrawn ? this.#close(this.#open) : undefined;
    if (this.#open) this.#revise(this.#open);
    const isAsking = dialog !== null && !wasOpen;
    for (const [later, earlier] of this.#form.toReversed().entries()) {
      if (blocks) earlier.noteScreen({ blocks, isRunning: isRunning || dialog !== null, isAsking }, later, now);
    }
    if (isAsking) this.#form = [];
    if (!closed) return;
    const draft = { ts: date, kind: 'answer', text: closed.answer, source: 'screen', historical: false } as const;
    if (!this.#answerTo(closed.id)) this.#logAnswer({ ...draft, meta: { question: closed.id } });
  }

  /** Brings the answers that were logged from the screen up to date with the evidence. */
  reviseAnswers(): void {
    for (const closed of this.#closed) {
      const turn = this.#turnOf(closed.id);
      closed.noteCalls(turn.filter(({ kind, source }) => kind === 'tool' && source === 'transcript'));
      const logged = this.#answerTo(closed.id);
      const isStale = logged?.source === 'screen' && !logged.meta?.entry && logged.text !== closed.answer;
      if (isStale) this.log.put({ ...logged, text: closed.answer });
    }
    const start = this.#ofRun('prompt').at(-1)?.order ?? '';
    const isOfThisTurn = ({ id }: ClosedDialog) => (this.log.get(id)?.order ?? '') > start;
    this.#closed = this.#closed.filter((closed) => isOfThisTurn(closed) || this.#form.includes(closed));
  }

  /** Notes a new question. It goes last, after what led to it. */
  followQuestions(reading: AgentScreen, observation: AgentObservation): void {
    const { screen, now } = observation;
    const { dialog } = reading;
    if (!dialog || this.#open || this.#mayBeHalfDrawn(reading, now)) return;
    const showsBlocks = blocksOf(reading) !== null;
    this.#open = new OpenDialog(this.#ask(dialog, observation), dialog, now, screen, this.#blocks, showsBlocks);
  }

  /** Gives the transcript's events that the screen has not logged already, and corrects those that it has. */
  merge(drafts: EventDraft[]): EventDraft[] {
    return drafts.flatMap((draft) => {
      if (draft.kind === 'question' && !this.#wasAsking) this.#unanswered = [];
      this.#wasAsking = draft.kind === 'question';
      if (draft.kind === 'question') return this.#mergeQuestion(draft);
      return draft.kind === 'answer' ? this.#mergeAnswer(draft) : [draft];
    });
  }

  /** A refusal may end the turn, and the transcript tell of that before the dialog has left the screen. */
  #logAnswer(draft: Omit<EventDraft, 'id' | 'order'>): void {
    const [previous, newest] = this.log.events.slice(-2);
    const isCause = newest?.meta?.reason === 'interrupted' && (draft.ts ?? 0) - (newest.ts ?? 0) <= MAX_CLOSING_MS;
    if (previous && isCause) {
      const order = orderAfter(previous.order, this.log.seq + 1);
      this.log.put({ ...draft, id: order, order });
    } else this.log.append(draft, this.sections.start);
  }

  #mergeQuestion(draft: EventDraft): EventDraft[] {
    const seen = this.#ofRun('question').filter(({ source }) => source === 'screen');
    const isUnpaired = (event: LogEvent) => !event.meta?.entry && !this.log.get(draft.id) && asksAlike(event, draft);
    const twin = seen.find(({ meta }) => meta?.entry === draft.id) ?? seen.find(isUnpaired);
    const { id } = twin ?? draft;
    if (!this.#unanswered.includes(id)) this.#unanswered.push(id);
    if (!twin) return [draft];
    this.log.put({ ...twin, text: twin.text || draft.text, meta: { ...twin.meta, entry: draft.id } });
    return [];
  }

  #mergeAnswer(draft: EventDraft): EventDraft[] {
    const question = this.#unanswered.shift() ?? this.log.get(draft.id)?.meta?.question;
    const seen = this.#ofRun('answer').filter(({ source }) => source === 'screen');
    const twin = seen.find(({ meta }) => meta?.entry === draft.id || meta?.question === question);
    if (!twin) return [{ ...draft, meta: { ...draft.meta, question } }];
    this.log.put({ ...twin, text: draft.text, meta: { ...twin.meta, entry: draft.id } });
    return [];
  }

  #mayBeHalfDrawn({ input, dialog }: AgentScreen, now: number, { isRemnant = false } = {}): boolean {
    const isClear = input !== null || (dialog !== null && !dialog.isDoubtful && !isRemnant);
    this.#unclearSince = isClear ? null : (this.#unclearSince ?? now);
    if (this.#unclearSince === null || now >= this.#unclearSince + REDRAW_MS) return false;
    this.timer.set(this.#unclearSince + REDRAW_MS);
    return true;
  }

  /** Gives the id of the question's event. A review, or a menu that the user opened, has none. */
  #ask(dialog: Dialog & { isReview?: boolean }, { date, historical }: AgentObservation): string {
    if (dialog.isReview || this.#followsCommand) return randomId();
    const meta = { options: dialog.options };
    const newest = this.log.events.findLast(({ kind }) => kind === 'prompt')?.order ?? '';
    const pending = this.#ofRun('question').filter(({ id, order }) => order > newest && !this.#answerTo(id));
    const shown = { text: dialog.text, meta };
    const twin = pending.find((event) => asksAlike(this.log.withoutForgotten({ ...event, ...shown }), event));
    if (twin) return twin.id;
    const draft = {
      ts: historical ? null : date,
      kind: 'question',
      text: dialog.text,
      source: 'screen',
      historical,
      meta,
    } as const;
    return this.log.append(draft, this.sections.start).id;
  }

  #revise({ id, dialog }: OpenDialog): void {
    const event = this.log.get(id);
    const hasGrown = event?.source === 'screen' && lettersOf(dialog.text).length > lettersOf(event.text).length;
    if (hasGrown) this.log.put({ ...event, text: dialog.text });
  }

  /** Gives nothing for a dialog that has no event, or whose answer is a secret. */
  #close(open: OpenDialog): ClosedDialog | undefined {
    this.#open = null;
    const asked = this.log.get(open.id);
    if (!asked || open.dialog.kind === 'password') return undefined;
    const closed = new ClosedDialog(open, asked.ts);
    this.#closed = [...this.#closed, closed].slice(-MAX_CLOSED);
    this.#form = [...this.#form, closed].slice(-MAX_CLOSED);
    return closed;
  }

  /** The events between the prompts before and after a question. */
  #turnOf(question: string): LogEvent[] {
    const { events } = this.log;
    const at = events.findIndex(({ id }) => id === question);
    const start = events.findLastIndex(({ kind }, index) => kind === 'prompt' && index < at);
    const end = events.findIndex(({ kind }, index) => kind === 'prompt' && index > at);
    return at < 0 ? [] : events.slice(start + 1, end < 0 ? undefined : end);
  }

  #runningCalls(): string[] | null {
    if (!this.#open?.dialog.isCut) return null;
    return this.#ofRun('tool')
      .filter(({ meta }) => meta?.running)
      .slice(-MAX_CALLS)
      .map(({ id }) => id);
  }

  #answerTo(question: string): LogEvent | undefined {
    return this.log.events.findLast(({ kind, meta }) => kind === 'answer' && meta?.question === question);
  }

  #ofRun(kind: LogEvent['kind']): LogEvent[] {
    return this.log.events.filter((event) => event.kind === kind && event.order > this.sections.place);
  }
}

/** Null when the conversation is not in sight, as under a dialog that fills the screen. */
function blocksOf({ dialog, blocks }: AgentScreen): Block[] | null {
  return dialog?.top === 0 ? null : blocks;
}

/** On screen, a question may have a heading or details beside it. In a small pane only its options may be in sight. */
function asksAlike(shown: Asked, asked: Asked): boolean {
  if (shown.text === '') return shown.meta?.options?.[0] === asked.meta?.options?.[0];
  const key = keyOf(asked.text).slice(0, COMPARED_LETTERS);
  return key !== '' && keyOf(shown.text).includes(key);
}
