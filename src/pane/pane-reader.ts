import { markersOf } from '../agents/markers.ts';
import { orderField, orderOf, type Place } from '../log/order.ts';
import type { PaneRecord } from '../log/pane-record.ts';
import type { HistoryEnd } from '../protocol/responses.ts';
import type { AgentName, PaneStatus } from '../protocol/types.ts';
import { mayHaveTrimmed } from '../screen/anchor.ts';
import { textBeforeCursor } from '../screen/dialog.ts';
import type { GapReason, Progress } from '../screen/progress.ts';
import type { Line } from '../screen/screen.ts';
import type { PromptLayout } from '../screen/shell/entries.ts';
import type { Prompts } from '../screen/shell/prompts.ts';
import type { Capture } from '../tmux/capture.ts';
import { instantOn } from '../util/clock.ts';
import { AgentReader, type RestoredAgents } from './agent/agent-reader.ts';
import type { Detection } from './agent/detector.ts';
import { AgentExit, SIGN_OFF_LINES } from './agent-exit.ts';
import { type CursorState, cursorStateOf } from './cursor-state.ts';
import type { PaneHistory } from './history.ts';
import type { PaneHost } from './host.ts';
import type { Observation } from './observation.ts';
import type { Follower } from './scrollback/follower.ts';
import { Scrollback } from './scrollback/scrollback.ts';
import { foregroundOf } from './shell/foreground.ts';
import { ShellHistory } from './shell/history.ts';
import { layoutOf, ShellFeed } from './shell/shell-feed.ts';
import { steadyKey } from './shell/waiting.ts';

const MAX_AGENT_SPANS = 50;
/** Commands that are typed ahead can keep outrunning the captures. */
const MAX_RETAKES = 2;
const LOSSES: GapReason[] = ['cleared', 'overrun'];

export interface ReaderParts {
  record: PaneRecord;
  host: PaneHost;
  /** They outlast a forget, after which no scrollback is left to learn them from. */
  prompts: Prompts;
  /** The host's capture, which fails once the pane is closed. */
  capture(rows: number, skip: number): Promise<Capture>;
}

type GatherOptions = Partial<Pick<Observation, 'shownReports' | 'wasStalled'> & { historical: boolean }>;

/** What is needed of a capture later, without the rows that would keep its text alive. */
interface CaptureSummary {
  pid: number;
  layout: PromptLayout;
  isAlternate: boolean;
}

/** One log's worth of reading a pane: gives each capture to the shell's feed, or to the agent that has the pane. */
export class PaneReader implements PaneHistory {
  readonly scrollback: Scrollback;
  readonly feed: ShellFeed;
  readonly shell: ShellHistory;
  readonly agents: AgentReader;
  isLogWhole = false;
  cursor: CursorState | null = null;
  #lastLoss: GapReason | null = null;
  #latest: CaptureSummary;
  /** The agent that has the pane, and the last lines that it was given. */
  #agent: { name: AgentName; lastLines: Line[] } | null = null;
  #agentExit: AgentExit | null = null;
  #agentRuns = 0;

  constructor(
    readonly follower: Follower,
    first: Capture,
    private readonly parts: ReaderParts,
    restored?: RestoredAgents,
  ) {
    const { record, host, prompts } = parts;
    this.#latest = summaryOf(first);
    this.scrollback = new Scrollback(follower);
    this.feed = new ShellFeed(record, follower.tracker, this.scrollback, prompts, host);
    this.shell = new ShellHistory(this.scrollback, this.feed, () => this.#latest.layout);
    this.agents = new AgentReader({ host, log: record.log, place: () => this.#placeForAgent() }, restored);
  }

  /** Reads all that goes with a capture. It changes nothing, so the result may be thrown away. */
  async gather(first: Capture, options: GatherOptions = {}): Promise<Observation> {
    const { historical = false, shownReports: shownAtFirst = 0, wasStalled = false } = options;
    const { host } = this.parts;
    const { capture, at, detection, foreground, shownReports } = await this.#upToDate(first, historical, shownAtFirst);

    const needsTerminal = !detection.agent && this.feed.status.needsTerminal(capture, historical ? null : at.now);
    const terminal = needsTerminal ? await this.#terminalAt(capture) : null;
    const resumption = await this.follower.locate(capture);
    // This hands out each thing once, so it comes after all that can fail.
    const agent = await this.agents.gather(detection, { ...capture, ...at, historical });
    const shell = { shellReports: host.peekShellReports(), hasShellReportFile: host.hasShellReportFile() };
    return { capture, at, wasStalled, foreground, terminal, resumption, agent, shownReports, ...shell };
  }

  /** Logs what an observation shows. `progress` is null when the main screen could not be followed this time. */
  apply(observation: Observation): { status: PaneStatus; progress: Progress | null } {
    const { capture, resumption, agent, shellReports, shownReports } = observation;
    const progress = this.follower.advance(capture, resumption);
    if (progress) {
      progress.lines = progress.lines.map((line) => this.scrollback.withoutForgotten(line));
      progress.input = this.scrollback.withoutForgottenOutput(progress.input);
    }
    this.agents.noteDetection(agent, observation.at);
    if (agent.ended) this.#dismissAgent(observation.at.now);
    if (capture.facts.pid !== this.#latest.pid) this.feed.end();
    this.feed.noteReports(shellReports, observation.at.date, shownReports);
    this.#latest = summaryOf(capture);
    if (progress?.gap && LOSSES.includes(progress.gap)) this.#lastLoss = progress.gap;
    const present = agent.detection.agent;
    const status = present
      ? this.#readAgent(present.name, observation, progress)
      : this.#readShell(observation, progress);
    this.cursor = cursorStateOf(observation, progress?.input ?? null, this.feed.prompts);
    return { status, progress };
  }

  /** How many of some lines came before the agent that is now present drew anything. */
  linesBeforeAgent(lines: readonly Line[], { screen }: Capture): number {
    if (screen.alternate) return lines.length;
    const { prompts } = this.feed;
    const { lastMark } = prompts;
    // A forget can have taken the agent's name off its line.
    const mayLaunch = (command = ''): boolean => command.startsWith('…') || this.agents.isLaunch(command);
    const launch = lines.findLastIndex(({ text }) => mayLaunch(prompts.split(text, screen.width)?.command));
    if (launch >= 0 || lastMark === null) return launch + 1;
    // A transient prompt is only learned from the lines that the shell is given.
    return lines.findLastIndex(({ text }) => text.startsWith(lastMark) && this.agents.isLaunch(text)) + 1;
  }

  /** While the main screen cannot be followed, the line that launched the agent is unread, and stands at `from`. */
  admitAgent(name: AgentName, from: Place = this.follower.tracker.end, { isLaunchUnread = false } = {}): void {
    const { era, address } = from;
    const { agentSpans } = this.shell;
    this.#agent = { name, lastLines: [] };
    this.#agentExit = null;
    this.isLogWhole = false;
    this.feed.yieldPane({ era, address });
    const span = { from: { era, address: isLaunchUnread ? address + 1 : address }, to: null };
    if (agentSpans.push(span) > MAX_AGENT_SPANS) agentSpans.shift();
  }

  close(): void {
    this.feed.end();
    this.feed.status.close(this.parts.host.clock.date());
    this.agents.close();
  }

  get prompts(): PaneHistory['prompts'] {
    return this.feed.prompts;
  }

  get screenTop(): Place {
    const { eras, anchor } = this.follower.tracker;
    return eras.placeAt(anchor.address);
  }

  linesUpFrom(place = this.follower.tracker.end): AsyncGenerator<Line[]> {
    return this.scrollback.upFrom(place);
  }

  endAbove(place: Place | null): HistoryEnd['reason'] {
    const { extent, tracker } = this.follower;
    const isGone = place !== null && tracker.eras.limitOf(place) === null;
    if (this.#lastLoss === 'cleared' && (isGone || !mayHaveTrimmed(extent))) return 'cleared';
    if (mayHaveTrimmed(extent) || this.#lastLoss === 'overrun') return 'trimmed';
    return this.#latest.isAlternate && !this.parts.record.status.conversation ? 'alternate_screen' : 'start';
  }

  /** The terminal is read after the capture, and says nothing about it if the program has moved on meanwhile. */
  async #terminalAt({ facts, screen }: Capture): Promise<Observation['terminal']> {
    const terminal = await this.parts.host.terminal(facts);
    if (terminal.input === 'none' && !this.parts.record.status.question) return terminal;
    const later = await this.parts.capture(0, 0);
    return later.facts.command === facts.command && steadyKey(later.screen) === steadyKey(screen) ? terminal : null;
  }

  /**
   * Processes and reports are read after a capture, so they may be younger than it. Only a later capture is sure to show
   * the line of a reported command, all that the shell did before a new agent, or a shell's prompt and not the last words
   * of a script that has ended.
   */
  async #upToDate(first: Capture, historical: boolean, shownAtFirst: number) {
    let current = await this.#withProcesses(first);
    let shownReports = shownAtFirst;
    const isOutdated = this.agents.isNewRun(current.detection) || (!historical && this.#showsNewPrompt(current));
    for (let retakes = 0; retakes < MAX_RETAKES; retakes++) {
      const reports = this.parts.host.peekShellReports();
      const hasStarted = !historical && reports.slice(shownReports).some(({ kind }) => kind === 'start');
      if (!hasStarted && !(isOutdated && retakes === 0)) break;
      shownReports = reports.length;
      current = await this.#withProcesses(await this.parts.capture(this.follower.rowsWanted, 0), current.detection);
    }
    return { ...current, shownReports };
  }

  async #withProcesses(capture: Capture, earlier?: Detection) {
    const { host } = this.parts;
    const at = instantOn(host.clock);
    const foreground = foregroundOf(capture.facts, await host.foreground(capture.facts.pid));
    const detection = await this.agents.detect({ ...capture, group: foreground.group }, at.now, earlier);
    return { capture, at, detection, foreground };
  }

  #showsNewPrompt({ capture: { screen }, foreground }: Pick<Observation, 'capture' | 'foreground'>): boolean {
    const { prompts } = this.feed;
    if (foreground.kind !== 'shell' || screen.alternate || !prompts.hasLearned) return false;
    const left = textBeforeCursor(screen).typed;
    return left !== '' && !prompts.isBefore({ left });
  }

  #readShell(observation: Observation, progress: Progress | null): PaneStatus {
    const input = progress && this.feed.read(this.#withoutExitOutput(progress, observation), observation);
    return this.feed.statusAt(observation, input);
  }

  #readAgent(name: AgentName, observation: Observation, progress: Progress | null): PaneStatus {
    const { capture, at, agent } = observation;
    let lines = progress?.lines ?? [];
    if (!this.#agent) {
      const launch = this.linesBeforeAgent(lines, capture);
      const before = progress && { ...progress, lines: lines.slice(0, launch), input: null };
      if (before) this.feed.read(this.#withoutExitOutput(before, observation), observation);
      lines = lines.slice(launch);
      this.admitAgent(name, lines[0], { isLaunchUnread: progress === null });
    }
    const lastLines = [...(this.#agent?.lastLines ?? []), ...lines].slice(-SIGN_OFF_LINES);
    if (lines.length > 0) this.#agent = { name, lastLines: structuredClone(lastLines) };
    return this.agents.apply(agent, { ...capture, ...at, historical: false }, lines);
  }

  #dismissAgent(now: number): void {
    if (!this.#agent) return;
    this.#agentExit = new AgentExit(this.feed.prompts, markersOf(this.#agent.name), this.#agent.lastLines, now);
    this.#agent = null;
  }

  #withoutExitOutput(progress: Progress, { capture, at }: Observation): Progress {
    if (!this.#agentExit) return progress;
    const { kept, firstPrompt, isOver } = this.#agentExit.filter(progress, capture.screen.width, at.now);
    const span = this.shell.agentSpans.at(-1);
    const { era, address } = firstPrompt ?? this.follower.tracker.end;
    if (span) span.to = { era, address };
    if (isOver) this.#agentExit = null;
    return kept;
  }

  #placeForAgent(): string {
    const { tracker } = this.follower;
    const { era, address } = this.shell.agentSpans.at(-1)?.from ?? tracker.end;
    tracker.claim(address - 1);
    // `zz` sorts after anything that was appended behind the shell's last event.
    return `${orderOf({ era, address: address - 1 })}zz${orderField(++this.#agentRuns, 4)}x`;
  }
}

function summaryOf(capture: Capture): CaptureSummary {
  return { pid: capture.facts.pid, layout: layoutOf(capture), isAlternate: capture.screen.alternate };
}
