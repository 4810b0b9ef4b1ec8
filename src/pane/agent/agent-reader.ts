import type { ConversationRef } from '../../agents/agent.ts';
import type { SeenPrompt, SessionRecord } from '../../hooks/types.ts';
import { byOrder } from '../../log/order.ts';
import type { EventWithBody, LogEvent, PaneStatus } from '../../protocol/types.ts';
import type { Screen } from '../../screen/screen.ts';
import type { PaneFacts } from '../../tmux/facts.ts';
import { AgentRun } from './agent-run.ts';
import { Binder } from './binder.ts';
import type { AgentObservation, AgentReader, PaneContext } from './context.ts';
import { AgentDetector, type AgentFinder, type DetectedAgent } from './detector.ts';
import { type Coverage, type HookReport, logReport } from './notices.ts';
import { PollTimer } from './poll-timer.ts';
import { AgentQuestions } from './questions.ts';
import { parseSaved, type Saved } from './saved.ts';
import { type ProbedMessage, ScreenFeed } from './screen-feed.ts';
import { Sections } from './sections.ts';
import { openIn, pageOf, searchIn, type TranscriptSpan } from './transcript-span.ts';

/** A hook's call may be delivered this long after its agent has gone. */
const HOOK_LAG_MS = 5000;

/** What an agent reader needs from beyond its pane. */
interface AgentServices {
  findAgent: AgentFinder;
  /** The conversations that other panes are bound to. */
  taken(): Set<string>;
  session(): SessionRecord | undefined;
  /** Hands over the hook reports that have come in since the last call. */
  takeReports(): HookReport[];
  onPrompts(prompts: SeenPrompt[]): void;
  onError(error: unknown): void;
}

/** Reads a pane whenever a coding agent has it. */
export class PaneAgentReader implements AgentReader {
  readonly #timer: PollTimer;
  readonly #detector: AgentDetector;
  readonly #screen: ScreenFeed;
  readonly #spans: TranscriptSpan[];
  #savedRun: Saved['stay'];
  #detected: DetectedAgent | null = null;
  #run: AgentRun | null = null;
  #leftAt = 0;

  constructor(
    private readonly context: PaneContext,
    private readonly services: AgentServices,
  ) {
    ({ chapters: this.#spans, stay: this.#savedRun } = parseSaved(context.saved));
    this.#timer = new PollTimer(() => context.refresh());
    this.#detector = new AgentDetector(services.findAgent, this.#timer);
    this.#screen = new ScreenFeed(context, (prompt) => services.onPrompts([prompt]));
  }

  get conversation(): ConversationRef | null {
    return this.#run?.parts.binder.binding ?? null;
  }

  async isPresent(facts: PaneFacts, screen: Screen): Promise<boolean> {
    const now = Date.now();
    this.#detected = await this.#detector.check(facts, screen, now);
    if (this.#run && !isSameRun(this.#run.detected, this.#detected)) {
      await this.#run.end(now);
      this.#run = null;
      this.#leftAt = now;
    }
    if (this.#detected) return true;
    this.#savedRun = null;
    this.#logReports(now - this.#leftAt < HOOK_LAG_MS ? 'transcript' : 'none');
    return false;
  }

  isLaunch(command: string): boolean {
    const name = this.#detected?.name;
    return name !== undefined && new RegExp(`(?:^|[\\s/"'])${name}(?:-code|-cli|-ai)?(?:$|[\\s@"';])`).test(command);
  }

  async observe(observation: AgentObservation): Promise<PaneStatus> {
    if (!this.#detected) throw new Error('No agent is present.');
    this.#run ??= this.#begin(this.#detected, observation);
    const stay = this.#run;
    stay.detected = this.#detected;
    const status = await stay.observe(observation, this.services.session());
    // The pane closed meanwhile.
    if (stay !== this.#run) stay.close();
    this.#logReports(stay.conversation ? 'transcript' : 'screen');
    return status;
  }

  /** A hook has called: the conversation may have changed. */
  wake(): void {
    this.#run?.parts.binder.noteActivity(Date.now(), { urgent: true });
    this.context.refresh();
  }

  choose(option: number): void {
    this.#run?.parts.questions.choose(option);
  }

  addProbed(messages: ProbedMessage[]): LogEvent[] {
    const stay = this.#run;
    return stay && !stay.conversation ? this.#screen.addProbed(messages, stay.parts.sections) : [];
  }

  async earlier(order: string, limit: number): Promise<LogEvent[]> {
    const merged = new Set(this.context.log.events.map(({ meta }) => meta?.entry));
    const found: LogEvent[] = [];
    for (const span of this.#spans.toReversed()) {
      if (found.length >= limit) break;
      const page = await pageOf(span, order, limit + merged.size);
      found.push(...page.filter(({ id }) => !merged.has(id)));
    }
    return [...found, ...this.#screen.earlier(order)].sort(byOrder).slice(-limit);
  }

  async open(id: string): Promise<EventWithBody | null> {
    for (const span of this.#spans.toReversed()) {
      const event = await openIn(span, id);
      if (event) return event;
    }
    return this.#screen.open(id);
  }

  /** The newest hits in the pane's transcripts, oldest first. */
  async search(limit: number, test: (text: string) => boolean): Promise<EventWithBody[]> {
    const hits: EventWithBody[] = [];
    for (const span of this.#spans.toReversed()) {
      if (hits.length < limit) hits.unshift(...(await searchIn(span, limit - hits.length, test)));
    }
    return hits;
  }

  save(): Saved {
    if (!this.#run) return { v: 1, chapters: this.#spans, stay: this.#savedRun };
    const { detected, parts, conversation } = this.#run;
    const { place, count: sections } = parts.sections;
    const stay = {
      agent: detected.name,
      pid: detected.process?.pid ?? null,
      place,
      sections,
      conversation: conversation?.id,
    };
    return { v: 1, chapters: this.#spans, stay };
  }

  close(): void {
    this.#timer.clear();
    this.#run?.close();
    this.#run = null;
  }

  #begin(detected: DetectedAgent, { historical, now }: AgentObservation): AgentRun {
    const { context, services } = this;
    const saved = this.#savedRun;
    const resumed = saved?.agent === detected.name && saved.pid === (detected.process?.pid ?? null) ? saved : null;
    this.#savedRun = null;
    const place = context.place();
    const sections = new Sections(resumed?.place ?? place, resumed?.sections);
    return new AgentRun(detected, {
      context,
      sections,
      spans: this.#spans,
      screen: this.#screen,
      questions: new AgentQuestions(context.log, sections, this.#timer),
      binder: new Binder(this.#timer, services.taken, resumed?.conversation),
      timer: this.#timer,
      liveSince: historical ? now : Math.min(now, detected.process?.startedAt ?? now),
      onPrompts: services.onPrompts,
      onError: services.onError,
    });
  }

  #logReports(coverage: Coverage): void {
    for (const report of this.services.takeReports()) {
      const isForgotten = report.event.ts < (this.context.forgottenAt ?? 0);
      if (!isForgotten) logReport(this.context.log, report, coverage, this.#run?.parts.sections.start);
    }
  }
}

/** An agent may be seen on screen before its process is found. */
function isSameRun(before: DetectedAgent, now: DetectedAgent | null): boolean {
  return before.name === now?.name && (!before.process || before.process.pid === now.process?.pid);
}
