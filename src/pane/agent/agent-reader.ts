import type { ConversationRef } from '../../agents/agent.ts';
import type { PromptSighting, SessionRecord } from '../../hooks/types.ts';
import { byOrder } from '../../log/order.ts';
import type { EventWithBody, LogEvent, PaneStatus } from '../../protocol/types.ts';
import type { Screen } from '../../screen/screen.ts';
import type { PaneFacts } from '../../tmux/facts.ts';
import { Stay } from './agent-run.ts';
import { Binder } from './binder.ts';
import type { Lease, Observation, Tenant } from './context.ts';
import { type AgentFinder, type Occupant, Presence } from './detector.ts';
import { type Coverage, logReport, type Report } from './notices.ts';
import { Alarm } from './poll-timer.ts';
import { Questions } from './questions.ts';
import { parseSaved, type Saved } from './saved.ts';
import { type ProbedMessage, ScreenFeed } from './screen-feed.ts';
import { Sections } from './sections.ts';
import { type Chapter, openIn, pageOf, searchIn } from './transcript-span.ts';

/** A hook's call may be delivered this long after its agent has gone. */
const HOOK_LAG_MS = 5000;

/** What a tenant needs from beyond its pane. */
interface Neighbourhood {
  findAgent: AgentFinder;
  /** The conversations that other panes are bound to. */
  taken(): Set<string>;
  session(): SessionRecord | undefined;
  /** Hands over the hook reports that have come in since the last call. */
  takeReports(): Report[];
  onPrompts(prompts: PromptSighting[]): void;
  onError(error: unknown): void;
}

/** Reads a pane whenever a coding agent has it. */
export class AgentTenant implements Tenant {
  readonly #alarm: Alarm;
  readonly #presence: Presence;
  readonly #screen: ScreenFeed;
  readonly #chapters: Chapter[];
  #savedStay: Saved['stay'];
  #occupant: Occupant | null = null;
  #stay: Stay | null = null;
  #leftAt = 0;

  constructor(
    private readonly lease: Lease,
    private readonly neighbourhood: Neighbourhood,
  ) {
    ({ chapters: this.#chapters, stay: this.#savedStay } = parseSaved(lease.saved));
    this.#alarm = new Alarm(() => lease.refresh());
    this.#presence = new Presence(neighbourhood.findAgent, this.#alarm);
    this.#screen = new ScreenFeed(lease, (prompt) => neighbourhood.onPrompts([prompt]));
  }

  get conversation(): ConversationRef | null {
    return this.#stay?.setting.binder.binding ?? null;
  }

  async isPresent(facts: PaneFacts, screen: Screen): Promise<boolean> {
    const now = Date.now();
    this.#occupant = await this.#presence.check(facts, screen, now);
    if (this.#stay && !isSameRun(this.#stay.occupant, this.#occupant)) {
      await this.#stay.end(now);
      this.#stay = null;
      this.#leftAt = now;
    }
    if (this.#occupant) return true;
    this.#savedStay = null;
    this.#logReports(now - this.#leftAt < HOOK_LAG_MS ? 'transcript' : 'none');
    return false;
  }

  isLaunch(command: string): boolean {
    const name = this.#occupant?.name;
    return name !== undefined && new RegExp(`(?:^|[\\s/"'])${name}(?:-code|-cli|-ai)?(?:$|[\\s@"';])`).test(command);
  }

  async observe(observation: Observation): Promise<PaneStatus> {
    if (!this.#occupant) throw new Error('No agent is present.');
    this.#stay ??= this.#begin(this.#occupant, observation);
    const stay = this.#stay;
    stay.occupant = this.#occupant;
    const status = await stay.observe(observation, this.neighbourhood.session());
    // The pane closed meanwhile.
    if (stay !== this.#stay) stay.close();
    this.#logReports(stay.conversation ? 'transcript' : 'screen');
    return status;
  }

  /** A hook has called: the conversation may have changed. */
  wake(): void {
    this.#stay?.setting.binder.stir(Date.now(), { urgent: true });
    this.lease.refresh();
  }

  choose(option: number): void {
    this.#stay?.setting.questions.choose(option);
  }

  addProbed(messages: ProbedMessage[]): LogEvent[] {
    const stay = this.#stay;
    return stay && !stay.conversation ? this.#screen.addProbed(messages, stay.setting.sections) : [];
  }

  async earlier(order: string, limit: number): Promise<LogEvent[]> {
    const merged = new Set(this.lease.log.events.map(({ meta }) => meta?.entry));
    const found: LogEvent[] = [];
    for (const chapter of this.#chapters.toReversed()) {
      if (found.length >= limit) break;
      const page = await pageOf(chapter, order, limit + merged.size);
      found.push(...page.filter(({ id }) => !merged.has(id)));
    }
    return [...found, ...this.#screen.earlier(order)].sort(byOrder).slice(-limit);
  }

  async open(id: string): Promise<EventWithBody | null> {
    for (const chapter of this.#chapters.toReversed()) {
      const event = await openIn(chapter, id);
      if (event) return event;
    }
    return this.#screen.open(id);
  }

  /** The newest hits in the pane's transcripts, oldest first. */
  async search(limit: number, test: (text: string) => boolean): Promise<EventWithBody[]> {
    const hits: EventWithBody[] = [];
    for (const chapter of this.#chapters.toReversed()) {
      if (hits.length < limit) hits.unshift(...(await searchIn(chapter, limit - hits.length, test)));
    }
    return hits;
  }

  save(): Saved {
    if (!this.#stay) return { v: 1, chapters: this.#chapters, stay: this.#savedStay };
    const { occupant, setting, conversation } = this.#stay;
    const { place, count: sections } = setting.sections;
    const stay = {
      agent: occupant.name,
      pid: occupant.process?.pid ?? null,
      place,
      sections,
      conversation: conversation?.id,
    };
    return { v: 1, chapters: this.#chapters, stay };
  }

  close(): void {
    this.#alarm.clear();
    this.#stay?.close();
    this.#stay = null;
  }

  #begin(occupant: Occupant, { historical, now }: Observation): Stay {
    const { lease, neighbourhood } = this;
    const saved = this.#savedStay;
    const resumed = saved?.agent === occupant.name && saved.pid === (occupant.process?.pid ?? null) ? saved : null;
    this.#savedStay = null;
    const place = lease.place();
    const sections = new Sections(resumed?.place ?? place, resumed?.sections);
    return new Stay(occupant, {
      lease,
      sections,
      chapters: this.#chapters,
      screen: this.#screen,
      questions: new Questions(lease.log, sections, this.#alarm),
      binder: new Binder(this.#alarm, neighbourhood.taken, resumed?.conversation),
      alarm: this.#alarm,
      liveSince: historical ? now : Math.min(now, occupant.process?.startedAt ?? now),
      onPrompts: neighbourhood.onPrompts,
      onError: neighbourhood.onError,
    });
  }

  #logReports(coverage: Coverage): void {
    for (const report of this.neighbourhood.takeReports()) {
      const isForgotten = report.event.ts < (this.lease.forgottenAt ?? 0);
      if (!isForgotten) logReport(this.lease.log, report, coverage, this.#stay?.setting.sections.start);
    }
  }
}

/** An agent may be seen on screen before its process is found. */
function isSameRun(before: Occupant, now: Occupant | null): boolean {
  return before.name === now?.name && (!before.process || before.process.pid === now.process?.pid);
}
