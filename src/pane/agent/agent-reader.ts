import type { AgentProcess, ConversationRef } from '../../agents/agent.ts';
import { markersOf } from '../../agents/markers.ts';
import { byOrder } from '../../log/order.ts';
import type { EventWithBody, LogEvent, PaneStatus } from '../../protocol/types.ts';
import { readAgentScreen } from '../../screen/agent/read.ts';
import type { Dialog, Line } from '../../screen/screen.ts';
import type { Instant } from '../../util/clock.ts';
import { AgentRun } from './agent-run.ts';
import { Binder, type Clues } from './binder.ts';
import { type AgentObservation, forgottenAt, type PaneContext } from './context.ts';
import { type ConversationFindings, ConversationFollower } from './conversation-follower.ts';
import { AgentDetector, type CaptureWithGroup, type DetectedAgent, type Detection, NO_DETECTION } from './detector.ts';
import { REDRAW_MS } from './half-drawn.ts';
import { type Coverage, logReport } from './notices.ts';
import type { CallFindings } from './pending-calls.ts';
import { PollTimer } from './poll-timer.ts';
import { AgentQuestions } from './questions.ts';
import { parseSaved, type Saved, type SavedRun } from './saved.ts';
import { ScreenFeed, viewOf } from './screen-feed.ts';
import { Sections } from './sections.ts';
import type { PaneAgent, ProbedMessage } from './services.ts';
import { openAllIn, openIn, pageOf, searchIn, type TranscriptSpan } from './transcript-span.ts';
import { WholePrompts } from './whole-prompts.ts';

/** A hook's call may be delivered this long after its agent has gone. */
const HOOK_LAG_MS = 5000;
const CLOCK_SLACK_MS = 1000;

/** What a checkpoint holds for an agent reader. */
export interface RestoredAgents {
  saved: unknown;
  events: LogEvent[];
}

/** What one poll has read about a pane's agent. */
export interface AgentFindings {
  detection: Detection;
  /** The last run is over. This is what was left in its transcript. */
  ended?: ConversationFindings;
  /** For the agent that is present. */
  present?: { conversations: ConversationFollower; findings: ConversationFindings };
  /** The tool calls that its open dialog may be about. */
  calls?: CallFindings;
}

/**
 * Reads a pane in the shell feed's stead while a coding agent runs there. It lasts as long as the pane's log, so the
 * events of an agent that has exited can still be paged and opened.
 */
export class AgentReader implements PaneAgent {
  readonly #timer: PollTimer;
  readonly #detector: AgentDetector;
  readonly #screen: ScreenFeed;
  readonly #prompts: WholePrompts;
  readonly #spans: TranscriptSpan[];
  #savedRun: SavedRun | null;
  #detection: Detection;
  #run: AgentRun | null = null;
  #firstSight: { now: number; pid?: number } | undefined;
  #leftAt = Number.NEGATIVE_INFINITY;

  constructor(
    private readonly context: PaneContext,
    restored?: RestoredAgents,
  ) {
    ({ chapters: this.#spans, stay: this.#savedRun } = parseSaved(restored?.saved));
    this.#detection = { ...NO_DETECTION, sessionPid: this.#savedRun?.pid };
    this.#timer = new PollTimer(context.host);
    this.#detector = new AgentDetector(context.host);
    this.#screen = new ScreenFeed(context, restored?.events ?? []);
    this.#prompts = new WholePrompts(context);
  }

  get conversation(): ConversationRef | null {
    return this.#run?.parts.conversations.binder.binding ?? null;
  }

  /** The dialog that the pane's question stands for. */
  get dialog(): Dialog | null {
    return this.#run?.parts.questions.dialog ?? null;
  }

  detect(capture: CaptureWithGroup, now: number, before = this.#detection): Promise<Detection> {
    return this.#detector.detect(before, capture, now);
  }

  /** Whether an agent has the pane that did not have it at the last poll. */
  isNewRun({ agent }: Detection): boolean {
    return agent !== null && !(this.#run && isSameRun(this.#run.detected, agent));
  }

  /** Reads the stores of the agent that has gone and of the one that is present. It logs nothing. */
  async gather(detection: Detection, observation: AgentObservation): Promise<AgentFindings> {
    const { agent } = detection;
    const run = this.#run && isSameRun(this.#run.detected, agent) ? this.#run : null;
    const ended = run ? undefined : await this.#run?.parts.conversations.gatherNews();
    if (!agent) return { detection, ended };

    const conversations =
      run?.parts.conversations ??
      new ConversationFollower(this.context, new Binder(this.context.host, this.#savedRunOf(agent)?.conversation));
    const calls = await run?.parts.questions.calls.gather((id) => this.open(id), conversations.feed?.transcript);
    if (!agent.process) return { detection, ended, present: { conversations, findings: {} }, calls };
    const { clues, isNewTurn } = this.#cluesIn(observation, agent.process, run?.isRunning ?? false);
    const findings = await conversations.gather(clues, observation.now, { urgent: isNewTurn });
    return { detection, ended, present: { conversations, findings }, calls };
  }

  /** Takes in who has the pane. It comes first in every poll. */
  noteDetection({ detection, ended }: AgentFindings, { now, date }: Instant): void {
    this.#detection = detection;
    this.#prompts.report();
    this.#firstSight ??= { now, pid: detection.tree.process?.pid };
    if (detection.goneAt !== undefined) this.#timer.set(detection.goneAt);
    if (ended) {
      this.#run?.end(ended, date);
      this.#run = null;
      this.#leftAt = now;
    }
    // What hooks report of an agent that is still starting waits for its run.
    if (detection.agent || (detection.tree.process && !detection.tree.process.mayBeCommand)) return;
    this.#savedRun = null;
    this.#logReports(now - this.#leftAt < HOOK_LAG_MS ? 'transcript' : 'none');
  }

  /** Whether a command line starts the agent that is present. The lines after it are the agent's. */
  isLaunch(command: string): boolean {
    const name = this.#detection.agent?.name;
    return name !== undefined && new RegExp(`(?:^|[\\s/"'])${name}(?:-code|-cli|-ai)?(?:$|[\\s@"';])`).test(command);
  }

  /**
   * Logs what the agent that is present has done. `lines` are the main screen's that appeared above the cursor since the
   * last poll, or at first sight since the launch. A line that was drawn over comes again.
   */
  apply({ detection, present, calls }: AgentFindings, observation: AgentObservation, lines: Line[]): PaneStatus {
    if (!detection.agent || !present) throw new Error('No agent is present.');
    this.#run ??= this.#begin(detection.agent, present.conversations, observation);
    this.#run.detected = detection.agent;
    const status = this.#run.apply(observation, lines, present.findings, calls);
    this.#logReports(this.#run.conversation ? 'transcript' : 'screen');
    return status;
  }

  /** A hook has called: the conversation may have changed. */
  wake(): void {
    const { host } = this.context;
    this.#run?.parts.conversations.binder.noteActivity(host.clock.now(), { urgent: true });
    host.pollSoon();
  }

  choose(option: number, label?: string): void {
    this.#run?.parts.questions.choose(option, label);
  }

  addProbed(messages: ProbedMessage[]): LogEvent[] {
    const run = this.#run;
    return run && !run.conversation ? this.#screen.addProbed(messages, run.parts.sections) : [];
  }

  /** The newest `limit` events that sort before `order` and can be derived again, oldest first. */
  async earlier(order: string, limit: number): Promise<LogEvent[]> {
    const { log, host } = this.context;
    const merged = new Set(log.events.map(({ meta }) => meta?.entry));
    const found: LogEvent[] = [];
    for (const span of this.#spans.toReversed()) {
      if (found.length >= limit) break;
      const page = await pageOf(host.transcripts, span, order, limit + merged.size);
      found.push(...page.filter(({ id }) => !merged.has(id)));
    }
    return [...found, ...this.#screen.earlier(order)].sort(byOrder).slice(-limit);
  }

  /** One of its events, whether or not the log still holds it. */
  async open(id: string): Promise<EventWithBody | null> {
    for (const span of this.#spans.toReversed()) {
      const event = await openIn(this.context.host.transcripts, span, id);
      if (event) return event;
    }
    return this.#screen.open(id);
  }

  /** Several events of its transcripts, for one reading of each file. */
  async openAll(ids: string[]): Promise<EventWithBody[]> {
    const opened = new Map<string, EventWithBody>();
    for (const span of this.#spans.toReversed()) {
      const missing = ids.filter((id) => !opened.has(id));
      for (const event of await openAllIn(this.context.host.transcripts, span, missing)) opened.set(event.id, event);
    }
    return [...opened.values()];
  }

  /** The newest hits in the pane's transcripts, oldest first. */
  async search(limit: number, test: (text: string) => boolean): Promise<EventWithBody[]> {
    const { transcripts } = this.context.host;
    const hits: EventWithBody[] = [];
    for (const span of this.#spans.toReversed()) {
      if (hits.length < limit) hits.unshift(...(await searchIn(transcripts, span, limit - hits.length, test)));
    }
    return hits;
  }

  /** JSON for the checkpoint. It holds no text from the pane. */
  save(): Saved {
    if (!this.#run) return { v: 1, chapters: this.#spans, stay: this.#savedRun };
    const { detected, parts, conversation } = this.#run;
    const { place, count: sections } = parts.sections;
    const pid = detected.process?.pid ?? null;
    const run = { agent: detected.name, pid, place, sections, conversation: conversation?.id };
    return { v: 1, chapters: this.#spans, stay: run };
  }

  /** Stops watching: the pane has closed or was forgotten. Its history can still be read. */
  close(): void {
    this.#timer.clear();
    this.#prompts.close();
    this.#run?.close();
    this.#run = null;
  }

  #cluesIn(
    observation: AgentObservation,
    process: AgentProcess,
    wasRunning: boolean,
  ): { clues: Clues; isNewTurn: boolean } {
    const { facts, screen } = observation;
    const { name } = process.agent;
    const reading = readAgentScreen(screen, markersOf(name));
    const { prompts, hasNew } = this.#screen.promptsWith(viewOf(reading, observation));
    const session = this.context.host.agents.session();
    const isOwn =
      session && !session.ended && (session.agent ?? name) === name && session.ts >= process.startedAt - CLOCK_SLACK_MS;
    const hook = isOwn ? session : undefined;
    const { title, rows } = screen;
    const command = this.context.log.events.findLast(({ kind }) => kind === 'command')?.text;
    return {
      clues: { process, cwd: process.cwd ?? facts.cwd, title, rows, prompts, command, hook },
      isNewTurn: hasNew || (reading.input !== null && reading.isRunning !== wasRunning),
    };
  }

  #savedRunOf({ name, process }: DetectedAgent): SavedRun | null {
    const saved = this.#savedRun;
    return saved?.agent === name && saved.pid === (process?.pid ?? null) ? saved : null;
  }

  #begin(detected: DetectedAgent, conversations: ConversationFollower, observation: AgentObservation): AgentRun {
    const { context } = this;
    const { historical, date } = observation;
    const resumed = this.#savedRunOf(detected);
    this.#savedRun = null;
    const place = context.place();
    const sections = new Sections(resumed?.place ?? place, resumed?.sections);
    const parts = {
      context,
      sections,
      conversations,
      spans: this.#spans,
      screen: this.#screen,
      questions: new AgentQuestions(context.log, sections, this.#timer),
      prompts: this.#prompts,
      timer: this.#timer,
      liveSince: historical ? date : Math.min(date, detected.process?.startedAt ?? date),
    };
    return new AgentRun(detected, parts, historical || this.#wasThereAtFirst(detected, observation.now));
  }

  /** An inline agent that is between two input boxes at first sight is only recognised a poll later. */
  #wasThereAtFirst({ process }: DetectedAgent, now: number): boolean {
    const first = this.#firstSight;
    return first !== undefined && (process ? process.pid === first.pid : now < first.now + REDRAW_MS);
  }

  #logReports(coverage: Coverage): void {
    const { host, log } = this.context;
    for (const report of host.agents.takeReports()) {
      const isForgotten = report.event.ts < (forgottenAt(this.context) ?? 0);
      if (!isForgotten) logReport(log, report, coverage, this.#run?.parts.sections.start);
    }
  }
}

/** An agent may be seen on screen before its process is found. */
function isSameRun(before: DetectedAgent, now: DetectedAgent | null): boolean {
  return before.name === now?.name && (!before.process || before.process.pid === now.process?.pid);
}
