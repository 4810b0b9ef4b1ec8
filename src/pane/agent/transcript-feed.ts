import type { ConversationRef, Entry, Transcript } from '../../agents/agent.ts';
import type { EventDraft, LogEvent } from '../../protocol/types.ts';
import { gapDraft } from '../../screen/progress.ts';
import type { TranscriptWatch } from '../host.ts';
import { withoutApprovalWait } from './approval-wait.ts';
import { forgottenAt, type PaneContext } from './context.ts';
import { moveBelowLateEntries } from './late-entries.ts';
import type { AgentQuestions } from './questions.ts';
import { replaceEvents, toldBy } from './replace-events.ts';
import { isScreenMessage, type ScreenFeed } from './screen-feed.ts';
import type { Sections } from './sections.ts';
import type { TranscriptCursor, TranscriptNews } from './transcript-news.ts';
import { draftOf, idPrefixOf, isTooOld, type TranscriptSpan } from './transcript-span.ts';
import type { WholePrompts } from './whole-prompts.ts';

const PROMPTS_AT_BINDING = 200;
const MAX_SPANS = 100;

/** What a transcript's feed shares with the rest of an agent's run. */
export interface RunContext {
  context: PaneContext;
  sections: Sections;
  /** Every span of the pane, oldest first. */
  spans: TranscriptSpan[];
  screen: ScreenFeed;
  questions: AgentQuestions;
  prompts: WholePrompts;
  /** What was written before this time is history. */
  liveSince: number;
}

/** Tails the conversation that a pane is bound to into its log. */
export class TranscriptFeed implements TranscriptCursor {
  readonly conversation: ConversationRef;
  readonly transcript: Transcript;
  isStarted = false;
  readonly #watch: TranscriptWatch;
  #isWatched = false;
  #span: TranscriptSpan | undefined;

  constructor(
    { conversation, transcript }: TranscriptCursor,
    private readonly parts: RunContext,
  ) {
    const { host } = parts.context;
    this.conversation = conversation;
    this.transcript = transcript;
    this.#watch = host.transcripts.watch(transcript.paths, () => host.pollSoon());
    // The file was moved, the daemon restarted, or the binding was lost for a moment.
    const last = parts.spans.at(-1);
    if (last?.conversation.id === conversation.id && last.section === parts.sections.current) this.#span = last;
  }

  /** The time of the newest entry. */
  get until(): number | null {
    return this.#span?.until ?? null;
  }

  /** Logs what is new, and says whether more of it will wake the pane. */
  take(news: TranscriptNews, date: number): boolean {
    if ('tail' in news) this.#start(news.tail, date);
    else if ('error' in news) this.isStarted = false;
    else if (this.#span && news.added.length > 0) this.#append(this.#span, news.added);
    if ('tail' in news || ('added' in news && news.added.length > 0)) this.#noteClockSetBack(date);

    const wasWatched = this.#isWatched;
    this.#isWatched = this.#watch.start();
    // What was written between the reading and the start of the watch woke nobody.
    if (this.#isWatched && !wasWatched) this.parts.context.host.pollSoon();
    return this.#isWatched;
  }

  close(): void {
    this.#watch.close();
  }

  #start(entries: Entry[], date: number): void {
    const { context, spans } = this.parts;
    this.isStarted = false;
    const isNew = !this.#span;
    const span = this.#span ?? this.#openSpan(entries);
    if (isNew) spans.splice(0, spans.push(span) - MAX_SPANS);
    this.#span = span;
    span.conversation = this.conversation;

    const own = context.log.events.filter(({ id, order }) => order > span.section && id.startsWith(idPrefixOf(span)));
    const orders = new Map(entries.map((entry) => draftOf(span, entry, true)).map(({ id, order }) => [id, order]));
    const holds = !isNew && own.every(({ id, order }) => orders.get(id) === order);
    if (holds)
      this.#put(
        span,
        this.#draftsOf(span, entries).filter(({ order }) => order >= (own[0]?.order ?? '')),
      );
    else this.#replace(span, entries, own, date);
    this.isStarted = true;
    this.parts.prompts.request(span.conversation, PROMPTS_AT_BINDING, ({ kind }) => kind === 'prompt');
  }

  /** Entries are forgotten by their time, so new ones are left out too until the clock is past the forget again. */
  #noteClockSetBack(date: number): void {
    const { context } = this.parts;
    const isBehind = date < (forgottenAt(context) ?? 0);
    if (isBehind && context.log.events.at(-1)?.kind !== 'gap') context.log.append(gapDraft('forgotten', date));
  }

  /** A resumed conversation or a fork starts with entries that the feed has had. */
  #openSpan(entries: Entry[]): TranscriptSpan {
    const { context, spans } = this.parts;
    const logged = new Set(context.log.events.filter(({ source }) => source === 'transcript').map(signatureOf));
    const bounds = [
      forgottenAt(context),
      entries.findLast((entry) => logged.has(signatureOf(entry)))?.ts,
      ...spans.filter(({ conversation }) => conversation.id === this.conversation.id).map(({ until }) => until),
    ].filter((time) => typeof time === 'number');
    const after = bounds.length > 0 ? Math.max(...bounds) : null;
    // It sorts after everything until it has a section, so no logged event is taken for its own.
    return { conversation: this.conversation, section: '~', after, until: after };
  }

  #replace(span: TranscriptSpan, entries: Entry[], own: LogEvent[], date: number): void {
    const { context, sections, screen, questions } = this.parts;
    span.section = sections.next();
    const drafts = questions.merge(this.#draftsOf(span, entries));
    const ofRun = context.log.events.filter(({ order }) => order > sections.place);
    const told = toldBy(entries, screen.messagesAfter(sections.place), date);
    const replaced = [...own, ...ofRun.filter(({ id }) => told.has(id))];
    const companions = ofRun.filter((event) => event.source !== 'transcript' && !isScreenMessage(event));
    replaceEvents(context.log, { drafts, start: sections.start, replaced, companions });
    screen.release(told);
  }

  #append(span: TranscriptSpan, entries: Entry[]): void {
    const prefix = idPrefixOf(span);
    const isNewPrompt = (entry: Entry): boolean =>
      entry.kind === 'prompt' && !isTooOld(span, entry) && !this.parts.context.log.get(prefix + entry.id);
    // By id, because the file may have newer ones by the time that it is read again.
    const ids = new Set(entries.filter(isNewPrompt).map(({ id }) => id));
    this.#put(span, this.#draftsOf(span, entries));
    if (ids.size > 0) this.parts.prompts.request(span.conversation, ids.size, ({ id }) => ids.has(id));
  }

  #put({ section }: TranscriptSpan, drafts: EventDraft[]): void {
    const { context, questions } = this.parts;
    for (const draft of questions.merge(drafts)) context.log.put(draft);
    moveBelowLateEntries(context.log, section);
  }

  #draftsOf(span: TranscriptSpan, entries: Entry[]): EventDraft[] {
    const { context, liveSince } = this.parts;
    return entries.flatMap((entry) => {
      const logged = context.log.get(idPrefixOf(span) + entry.id);
      if (isTooOld(span, entry) && !(logged && this.isStarted)) return [];
      span.until = Math.max(span.until ?? 0, entry.ts ?? 0);
      const isHistory = !this.isStarted && (entry.ts ?? 0) < liveSince;
      return [withoutApprovalWait(draftOf(span, entry, logged?.historical ?? isHistory), context.log.events)];
    });
  }
}

function signatureOf({ ts, kind, text }: Pick<Entry, 'ts' | 'kind' | 'text'>): string {
  return `${ts} ${kind} ${text}`;
}
