import { orderField, orderOf, type Place } from '../log/order.ts';
import type { PaneRecord } from '../log/pane-record.ts';
import type { PaneStatus } from '../protocol/types.ts';
import type { GapReason, Progress } from '../screen/progress.ts';
import type { Line } from '../screen/screen.ts';
import type { Capture } from '../tmux/capture.ts';
import type { ExitReportFile } from '../watch/exit-reports.ts';
import type { AgentReader, AgentReaderFactory, PaneContext } from './agent/context.ts';
import type { Follower } from './scrollback/follower.ts';
import { Scrollback } from './scrollback/scrollback.ts';
import type { ReadRows } from './scrollback/seek.ts';
import { ShellHistory } from './shell/history.ts';
import { layoutOf, ShellFeed } from './shell/shell-feed.ts';

const MAX_AGENT_SPANS = 50;
const LOSSES: GapReason[] = ['cleared', 'overrun'];
const EXIT_OUTPUT_MS = 1000;
const KEPT_EXIT_LINES = 4;
const BOX_DRAWING = /[\u2500-\u259f]/;

export interface ReaderParts {
  record: PaneRecord;
  read: ReadRows;
  recapture(): Promise<Capture>;
  exitReports: ExitReportFile;
  createAgentReader: AgentReaderFactory;
  context: Pick<PaneContext, 'forgottenAt' | 'refresh'>;
}

/** A capture, and whether an agent had the pane when it was taken. */
export interface Observation {
  capture: Capture;
  hasAgent: boolean;
}

/** One log's worth of reading a pane: gives each capture to the shell's feed, or to the agent that has the pane. */
export class PaneReader {
  readonly scrollback: Scrollback;
  readonly feed: ShellFeed;
  readonly history: ShellHistory;
  readonly agentReader: AgentReader;
  /** The log began with everything that there was, so until it evicts there is nothing earlier. */
  isLogWhole = false;
  lastLoss: GapReason | null = null;
  readonly #recapture: () => Promise<Capture>;
  #latest: Pick<Capture, 'facts' | 'screen'>;
  #hasAgent = false;
  #exitOutputEndsAt: number | null = null;
  #runs = 0;

  constructor(
    readonly follower: Follower,
    first: Capture,
    { record, read, recapture, exitReports, createAgentReader, context }: ReaderParts,
    savedAgents: unknown,
  ) {
    this.#recapture = recapture;
    this.#latest = brief(first);
    this.scrollback = new Scrollback(read, follower);
    this.feed = new ShellFeed(record, follower.tracker, exitReports);
    this.history = new ShellHistory(this.scrollback, this.feed, () => layoutOf(this.#latest));
    this.agentReader = createAgentReader({
      ...context,
      paneId: record.id,
      log: record.log,
      saved: savedAgents,
      place: () => this.#placeForAgent(),
    });
  }

  get isAlternate(): boolean {
    return this.#latest.screen.alternate;
  }

  /**
   * Processes are read after the capture, so an agent that has just been found may be younger than it. Only a later
   * capture is sure to hold all that the shell did first.
   */
  async identify(capture: Capture): Promise<Observation> {
    const hasAgent = await this.agentReader.isPresent(capture.facts, capture.screen);
    if (!hasAgent || this.#hasAgent || capture.screen.alternate) return { capture, hasAgent };
    const later = await this.#recapture();
    return { capture: later, hasAgent: await this.agentReader.isPresent(later.facts, later.screen) };
  }

  /** `progress` is null when the main screen could not be followed this time. */
  async observe({ capture, hasAgent }: Observation, progress: Progress | null, now: number): Promise<PaneStatus> {
    const { facts, screen } = capture;
    if (facts.pid !== this.#latest.facts.pid) this.feed.end();
    this.#latest = brief(capture);
    if (progress?.gap && LOSSES.includes(progress.gap)) this.lastLoss = progress.gap;
    const lines = progress?.lines ?? [];

    if (!hasAgent) {
      if (this.#hasAgent) this.#dismissAgent(now);
      if (progress) this.feed.read(this.#withoutExitOutput(progress, capture, now), capture, now);
      return this.feed.status(capture, progress?.input ?? null, now);
    }

    const launch = this.#hasAgent ? 0 : this.linesBeforeAgent(lines, capture);
    if (!this.#hasAgent) {
      if (progress) this.feed.read({ ...progress, lines: lines.slice(0, launch), input: null }, capture, now);
      this.admitAgent(lines[launch]);
    }
    return this.agentReader.observe({ facts, screen, lines: lines.slice(launch), historical: false, now });
  }

  /** How many of some lines came before the agent that is now present drew anything. */
  linesBeforeAgent(lines: readonly Line[], { screen }: Capture): number {
    if (screen.alternate) return lines.length;
    const commandIn = ({ text }: Line): string | undefined => this.feed.prompts.split(text, screen.width)?.command;
    return lines.findLastIndex((line) => this.agentReader.isLaunch(commandIn(line) ?? '')) + 1;
  }

  admitAgent(firstLine: Place | undefined): void {
    const { era, address } = firstLine ?? this.follower.tracker.end;
    this.#hasAgent = true;
    this.isLogWhole = false;
    this.feed.yieldPane();
    if (this.history.agentSpans.push({ from: { era, address }, to: null }) > MAX_AGENT_SPANS) {
      this.history.agentSpans.shift();
    }
  }

  close(): void {
    this.feed.end();
    this.agentReader.close();
  }

  #dismissAgent(now: number): void {
    this.#hasAgent = false;
    this.#exitOutputEndsAt = now + EXIT_OUTPUT_MS;
  }

  /** An agent that exits wipes and reprints its screen, or its whole conversation. That is not the shell's output. */
  #withoutExitOutput(progress: Progress, { screen }: Capture, now: number): Progress {
    if (this.#exitOutputEndsAt === null) return progress;
    const { prompts } = this.feed;
    const isPrompt = ({ text }: Line): boolean => prompts.isOwn(text) && prompts.split(text, screen.width) !== null;
    const firstPrompt = progress.lines.findIndex(isPrompt);
    const exitOutputEnd = firstPrompt === -1 ? progress.lines.length : firstPrompt;
    // Its last words say how to resume it.
    const lastLines = progress.lines
      .slice(0, exitOutputEnd)
      .slice(-KEPT_EXIT_LINES)
      .filter(({ text }) => !BOX_DRAWING.test(text));
    const lines = [...lastLines, ...progress.lines.slice(exitOutputEnd)];

    const span = this.history.agentSpans.at(-1);
    const { era, address } = progress.lines[exitOutputEnd] ?? this.follower.tracker.end;
    if (span) span.to = { era, address };
    if (firstPrompt !== -1 || prompts.isBefore(progress.input) || now > this.#exitOutputEndsAt) {
      this.#exitOutputEndsAt = null;
    }
    return { ...progress, lines, gap: progress.gap === 'respawned' ? progress.gap : null, rewoundTo: null };
  }

  #placeForAgent(): string {
    const { tracker } = this.follower;
    const { era, address } = this.history.agentSpans.at(-1)?.from ?? tracker.end;
    tracker.claim(address - 1);
    // `zz` sorts after anything that was appended behind the shell's last event.
    return `${orderOf({ era, address: address - 1 })}zz${orderField(++this.#runs, 4)}x`;
  }
}

/** What is needed of a capture later, without the rows that would keep its text alive. */
function brief({ facts, screen }: Capture): Pick<Capture, 'facts' | 'screen'> {
  return structuredClone({ facts, screen: { ...screen, rows: [], styled: [] } });
}
