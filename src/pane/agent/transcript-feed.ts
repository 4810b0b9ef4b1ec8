import type { ConversationRef, Entry, Transcript } from '../../agents/agent.ts';
import type { PromptSighting } from '../../hooks/types.ts';
import type { EventDraft, LogEvent } from '../../protocol/types.ts';
import { FileWatch } from '../../watch/file-watch.ts';
import type { Lease } from './context.ts';
import type { Questions } from './questions.ts';
import { reseat, toldBy } from './replace-events.ts';
import { isScreenMessage, type ScreenFeed } from './screen-feed.ts';
import type { Sections } from './sections.ts';
import { type Chapter, draftOf, idPrefixOf, isTooOld, transcriptOf } from './transcript-span.ts';

const PROMPTS_AT_BINDING = 200;
const MAX_CHAPTERS = 100;

/** What a transcript's feed shares with the rest of an agent's stay. */
export interface Setting {
  lease: Lease;
  sections: Sections;
  /** Every chapter of the pane, oldest first. */
  chapters: Chapter[];
  screen: ScreenFeed;
  questions: Questions;
  /** What was written before this time is history. */
  liveSince: number;
  onPrompts(prompts: PromptSighting[]): void;
}

/** Tails the conversation that a pane is bound to into its log. */
export class TranscriptFeed {
  readonly #transcript: Transcript;
  readonly #watch: FileWatch;
  #chapter: Chapter | undefined;
  #isStarted = false;

  constructor(
    readonly conversation: ConversationRef,
    private readonly setting: Setting,
  ) {
    this.#transcript = transcriptOf({ conversation });
    this.#watch = new FileWatch(this.#transcript.paths, () => setting.lease.refresh());
    // The file was moved, the daemon restarted, or the binding was lost for a moment.
    const last = setting.chapters.at(-1);
    if (last?.conversation.id === conversation.id && last.section === setting.sections.current) this.#chapter = last;
  }

  /** The time of the newest entry. */
  get until(): number | null {
    return this.#chapter?.until ?? null;
  }

  /** Logs what is new, and says whether more of it will wake the pane. */
  async sync(now: number): Promise<boolean> {
    const isWatched = this.#watch.start();
    const entries = this.#isStarted ? await this.#transcript.advance() : 'rewritten';
    if (entries === 'rewritten') await this.#start(now);
    else if (this.#chapter && entries.length > 0) this.#append(this.#chapter, entries);
    return isWatched;
  }

  close(): void {
    this.#watch.close();
  }

  async #start(now: number): Promise<void> {
    const { lease, chapters } = this.setting;
    this.#isStarted = false;
    const entries = await this.#transcript.tail(lease.log.capacity);
    const chapter = this.#chapter ?? this.#openChapter(entries);
    if (!this.#chapter) chapters.splice(0, chapters.push(chapter) - MAX_CHAPTERS);
    this.#chapter = chapter;
    chapter.conversation = this.conversation;

    const own = lease.log.events.filter(
      ({ id, order }) => order > chapter.section && id.startsWith(idPrefixOf(chapter)),
    );
    const orders = new Map(entries.map((entry) => draftOf(chapter, entry, true)).map(({ id, order }) => [id, order]));
    const holds = own.length > 0 && own.every(({ id, order }) => orders.get(id) === order);
    if (holds) this.#put(this.#draftsOf(chapter, entries).filter(({ order }) => order >= (own[0]?.order ?? '')));
    else this.#replace(chapter, entries, own, now);
    this.#isStarted = true;
    this.#reportPrompts(chapter, PROMPTS_AT_BINDING, ({ kind }) => kind === 'prompt');
  }

  /** A resumed conversation or a fork starts with entries that the feed has had. */
  #openChapter(entries: Entry[]): Chapter {
    const { lease, chapters } = this.setting;
    const logged = new Set(lease.log.events.filter(({ source }) => source === 'transcript').map(signatureOf));
    const bounds = [
      lease.forgottenAt,
      entries.findLast((entry) => logged.has(signatureOf(entry)))?.ts,
      ...chapters.filter(({ conversation }) => conversation.id === this.conversation.id).map(({ until }) => until),
    ].filter((time) => typeof time === 'number');
    const after = bounds.length > 0 ? Math.max(...bounds) : null;
    // It sorts after everything until it has a section, so no logged event is taken for its own.
    return { conversation: this.conversation, section: '~', after, until: after };
  }

  #replace(chapter: Chapter, entries: Entry[], own: LogEvent[], now: number): void {
    const { lease, sections, screen, questions } = this.setting;
    chapter.section = sections.next();
    const drafts = questions.merge(this.#draftsOf(chapter, entries));
    const ofStay = lease.log.events.filter(({ order }) => order > sections.place);
    const told = toldBy(entries, screen.messagesAfter(sections.place), now);
    const replaced = [...own, ...ofStay.filter(({ id }) => told.has(id))];
    const companions = ofStay.filter((event) => event.source !== 'transcript' && !isScreenMessage(event));
    reseat(lease.log, { drafts, start: sections.start, replaced, companions });
    screen.release(told);
  }

  #append(chapter: Chapter, entries: Entry[]): void {
    const prefix = idPrefixOf(chapter);
    const isNewPrompt = (entry: Entry): boolean =>
      entry.kind === 'prompt' && !isTooOld(chapter, entry) && !this.setting.lease.log.get(prefix + entry.id);
    // By id, because the file may have newer ones by the time that it is read again.
    const ids = new Set(entries.filter(isNewPrompt).map(({ id }) => id));
    this.#put(this.#draftsOf(chapter, entries));
    if (ids.size > 0) this.#reportPrompts(chapter, ids.size, ({ id }) => ids.has(id));
  }

  #put(drafts: EventDraft[]): void {
    for (const draft of this.setting.questions.merge(drafts)) this.setting.lease.log.put(draft);
  }

  #draftsOf(chapter: Chapter, entries: Entry[]): EventDraft[] {
    const { lease, liveSince } = this.setting;
    return entries.flatMap((entry) => {
      const logged = lease.log.get(idPrefixOf(chapter) + entry.id);
      if (isTooOld(chapter, entry) && !(logged && this.#isStarted)) return [];
      chapter.until = Math.max(chapter.until ?? 0, entry.ts ?? 0);
      const isHistory = !this.#isStarted && (entry.ts ?? 0) < liveSince;
      return [draftOf(chapter, entry, logged?.historical ?? isHistory)];
    });
  }

  /** In full, which may mean reading far back, so nothing waits for it. */
  #reportPrompts(chapter: Chapter, count: number, isWanted: (entry: Entry) => boolean): void {
    const { lease, onPrompts } = this.setting;
    const report = async () => {
      const prompts = await transcriptOf(chapter).select(count, isWanted);
      const kept = prompts.filter(({ ts }) => (ts ?? 0) >= (lease.forgottenAt ?? 0));
      onPrompts(kept.map(({ id, ts, body }) => ({ source: 'transcript', id, ts, text: body })));
    };
    // A store that cannot be read now also fails `sync`, which reports it.
    report().catch(() => {});
  }
}

function signatureOf({ ts, kind, text }: Pick<Entry, 'ts' | 'kind' | 'text'>): string {
  return `${ts} ${kind} ${text}`;
}
