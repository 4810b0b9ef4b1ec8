import type { AgentProcess } from '../../agents/agent.ts';
import { ALL_MARKERS, markersOf } from '../../agents/markers.ts';
import type { AgentName } from '../../protocol/types.ts';
import { hasLeft, recogniseAgent } from '../../screen/agent/recognise.ts';
import type { Screen } from '../../screen/screen.ts';
import type { PaneFacts } from '../../tmux/facts.ts';
import type { PollTimer } from './poll-timer.ts';

/** The process tree of a busy pane is read again after this long, and ever more rarely while it holds no agent. */
const FIRST_RECHECK_MS = 500;
const LAST_RECHECK_MS = 16_000;
/** A screen without its agent for this long is not a frame half drawn. */
const ABSENCE_MS = 700;

export type AgentFinder = (panePid: number) => Promise<AgentProcess | null>;

/** An agent in a pane. Over ssh or in a container, its process is out of sight. */
export interface DetectedAgent {
  name: AgentName;
  process: AgentProcess | null;
}

/** Tells which agent has a pane: by its process, or else by what it draws. */
export class AgentDetector {
  #detected: DetectedAgent | null = null;
  #process: AgentProcess | null = null;
  #foreground = '';
  #recheckAt = 0;
  #patience = FIRST_RECHECK_MS;
  #missingSince: number | null = null;
  /** The command that took over from an agent's process. What that agent left on screen is not live. */
  #successor: string | null = null;

  constructor(
    private readonly findAgent: AgentFinder,
    private readonly timer: PollTimer,
  ) {}

  async check(facts: PaneFacts, screen: Screen, now: number): Promise<DetectedAgent | null> {
    this.#detected = facts.dead ? null : await this.#identify(facts, screen, now);
    return this.#detected;
  }

  async #identify(facts: PaneFacts, screen: Screen, now: number): Promise<DetectedAgent | null> {
    const before = this.#detected;
    const foreground = `${facts.pid} ${facts.command} ${screen.alternate}`;
    const isDue = foreground !== this.#foreground || now >= this.#recheckAt;
    if (foreground !== this.#foreground) this.#patience = FIRST_RECHECK_MS;
    this.#foreground = foreground;
    // A command name may stay the same from a wrapper to the agent, or from one run to the next.
    const drawn = this.#process ? null : recogniseAgent(screen, ALL_MARKERS);
    const isLeaving = this.#process && hasLeft(screen, markersOf(this.#process.agent.name)) !== 'no';
    if (isDue || isLeaving || (drawn && !before)) await this.#readProcesses(facts, now);
    if (this.#process) return { name: this.#process.agent.name, process: this.#process };

    if (before?.process) this.#successor = facts.command;
    if (this.#successor === facts.command && (before || drawn)) return null;
    this.#successor = null;
    if (!drawn) return before && this.#isStillThere(before.name, screen, now) ? before : null;
    this.#missingSince = null;
    return { name: drawn, process: null };
  }

  async #readProcesses({ pid }: PaneFacts, now: number): Promise<void> {
    this.#process = await this.findAgent(pid);
    this.#recheckAt = now + this.#patience;
    this.#patience = Math.min(this.#patience * 2, this.#process ? 4 * FIRST_RECHECK_MS : LAST_RECHECK_MS);
  }

  #isStillThere(name: AgentName, screen: Screen, now: number): boolean {
    const verdict = hasLeft(screen, markersOf(name));
    this.#missingSince = verdict === 'likely' ? (this.#missingSince ?? now) : null;
    if (this.#missingSince === null) return verdict === 'no';
    this.timer.set(this.#missingSince + ABSENCE_MS);
    return now < this.#missingSince + ABSENCE_MS;
  }
}
