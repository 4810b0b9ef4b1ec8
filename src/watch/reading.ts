import { orderField, orderOf, type Place } from '../log/order.ts';
import type { PaneRecord } from '../log/pane-record.ts';
import type { PaneStatus } from '../log/types.ts';
import type { GapReason, Progress } from '../screen/progress.ts';
import type { Line } from '../screen/screen.ts';
import type { Capture } from '../tmux/capture.ts';
import type { ExitReportFile } from './exit-reports.ts';
import type { Follower } from './follower.ts';
import { ShellHistory } from './history.ts';
import { Scrollback } from './scrollback.ts';
import type { ReadRows } from './seek.ts';
import { layoutOf, ShellFeed } from './shell-feed.ts';
import type { Lease, Tenant, TenantFactory } from './tenant.ts';

const MAX_AGENT_SPANS = 50;

export interface ReadingParts {
  record: PaneRecord;
  read: ReadRows;
  exitReports: ExitReportFile;
  createTenant: TenantFactory;
  lease: Pick<Lease, 'forgottenAt' | 'refresh'>;
}

/** One log's worth of reading a pane: gives each capture to the shell's feed, or to the agent that has the pane. */
export class Reading {
  readonly scrollback: Scrollback;
  readonly feed: ShellFeed;
  readonly history: ShellHistory;
  readonly tenant: Tenant;
  /** The log began with everything that there was, so until it evicts there is nothing earlier. */
  isLogWhole = false;
  lastLoss: GapReason | null = null;
  #latest: Pick<Capture, 'facts' | 'screen'>;
  #hasAgent = false;
  #stays = 0;

  constructor(
    readonly follower: Follower,
    first: Capture,
    { record, read, exitReports, createTenant, lease }: ReadingParts,
    savedTenant: unknown,
  ) {
    this.#latest = brief(first);
    this.scrollback = new Scrollback(read, follower);
    this.feed = new ShellFeed(record, follower.tracker, exitReports);
    this.history = new ShellHistory(this.scrollback, this.feed, () => layoutOf(this.#latest));
    this.tenant = createTenant({
      ...lease,
      paneId: record.id,
      log: record.log,
      saved: savedTenant,
      place: () => this.#placeForAgent(),
    });
  }

  get isAlternate(): boolean {
    return this.#latest.screen.alternate;
  }

  /** `progress` is null when the main screen could not be followed this time. */
  async observe(capture: Capture, progress: Progress | null, now: number): Promise<PaneStatus> {
    const { facts, screen } = capture;
    if (facts.pid !== this.#latest.facts.pid) this.feed.end();
    this.#latest = brief(capture);
    if (progress?.gap && progress.gap !== 'ambiguous') this.lastLoss = progress.gap;
    const lines = progress?.lines ?? [];

    if (!(await this.tenant.isPresent(facts, screen))) {
      const forShell = this.#hasAgent ? this.#afterAgent(lines, capture) : lines;
      if (progress) this.feed.read({ ...progress, lines: forShell }, capture, now);
      return this.feed.status(capture, progress?.input ?? null, now);
    }

    const launch = this.#hasAgent ? 0 : this.linesBeforeAgent(lines, capture);
    if (!this.#hasAgent) {
      if (progress) this.feed.read({ ...progress, lines: lines.slice(0, launch), input: null }, capture, now);
      this.admitAgent(lines[launch]);
    }
    return this.tenant.observe({ facts, screen, lines: lines.slice(launch), historical: false, now });
  }

  /** How many of some lines came before the agent that is now present drew anything. */
  linesBeforeAgent(lines: readonly Line[], { screen }: Capture): number {
    if (screen.alternate) return lines.length;
    const commandIn = ({ text }: Line): string | undefined => this.feed.prompts.split(text, screen.width)?.command;
    return lines.findLastIndex((line) => this.tenant.isLaunch(commandIn(line) ?? '')) + 1;
  }

  admitAgent(firstLine: Place | undefined): void {
    const { era, address } = firstLine ?? this.follower.tracker.end;
    this.#hasAgent = true;
    this.feed.yieldPane();
    if (this.history.agentSpans.push({ from: { era, address }, to: null }) > MAX_AGENT_SPANS)
      this.history.agentSpans.shift();
  }

  close(): void {
    this.feed.end();
    this.tenant.close();
  }

  /** An inline agent prints its last screen, or all of its conversation, as it exits. That is not the shell's output. */
  #afterAgent(lines: Line[], { screen }: Capture): Line[] {
    const wasInline = lines.length > 10;
    const firstPrompt = lines.findIndex(
      ({ text }) => this.feed.prompts.isOwn(text) && this.feed.prompts.split(text, screen.width),
    );
    const kept = wasInline ? lines.slice(firstPrompt === -1 ? -3 : firstPrompt) : lines;
    const span = this.history.agentSpans.at(-1);
    const { era, address } = kept[0] ?? this.follower.tracker.end;
    if (span) span.to = { era, address };
    this.#hasAgent = false;
    return kept;
  }

  #placeForAgent(): string {
    const { tracker } = this.follower;
    const { era, address } = this.history.agentSpans.at(-1)?.from ?? tracker.end;
    tracker.claim(address - 1);
    // `zz` sorts after anything that was appended behind the shell's last event.
    return `${orderOf({ era, address: address - 1 })}zz${orderField(++this.#stays, 4)}x`;
  }
}

/** What is needed of a capture later, without the rows that would keep its text alive. */
function brief({ facts, screen }: Capture): Pick<Capture, 'facts' | 'screen'> {
  return structuredClone({ facts, screen: { ...screen, rows: [], styled: [] } });
}
