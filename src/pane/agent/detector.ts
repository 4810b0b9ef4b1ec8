import type { AgentProcess } from '../../agents/agent.ts';
import { ALL_MARKERS, markersOf } from '../../agents/markers.ts';
import type { AgentName } from '../../protocol/types.ts';
import { hasLeft, recogniseAgent } from '../../screen/agent/recognise.ts';
import type { Screen } from '../../screen/screen.ts';
import type { Capture } from '../../tmux/capture.ts';
import type { PaneHost } from '../host.ts';

/** The process tree of a busy pane is read again after this long, and ever more rarely while it holds no agent. */
const FIRST_RECHECK_MS = 500;
const LAST_RECHECK_MS = 16_000;
/** A screen without its agent for this long is not a frame half drawn. */
const ABSENCE_MS = 700;

/** An agent in a pane. Over ssh or in a container, its process is out of sight. */
export interface DetectedAgent {
  name: AgentName;
  process: AgentProcess | null;
}

/** Which agent has a pane, and what the next detection needs to know of this one. */
export interface Detection {
  agent: DetectedAgent | null;
  tree: TreeCheck;
  /** The agent is not on screen, and will be taken for gone at this time. */
  goneAt?: number;
  /** The command that took over from an agent's process. What that agent left on screen is not live. */
  successor?: string;
}

/** The last reading of the process tree. */
interface TreeCheck {
  process: AgentProcess | null;
  /** What tmux said had the terminal. */
  foreground: string;
  recheckAt: number;
  nextIntervalMs: number;
}

export const NO_DETECTION: Detection = {
  agent: null,
  tree: { process: null, foreground: '', recheckAt: 0, nextIntervalMs: FIRST_RECHECK_MS },
};

/** Tells which agent has a pane: by its process, or else by what it draws. It is cheap while nothing changes. */
export class AgentDetector {
  constructor(private readonly host: Pick<PaneHost, 'findAgent'>) {}

  async detect(
    before: Detection,
    { facts, screen }: Pick<Capture, 'facts' | 'screen'>,
    now: number,
  ): Promise<Detection> {
    if (facts.dead) return { ...before, agent: null, goneAt: undefined };
    let { tree } = before;
    const foreground = `${facts.pid} ${facts.command} ${screen.alternate}`;
    // A command name may stay the same from a wrapper to the agent, or from one run to the next.
    const drawn = tree.process ? null : recogniseAgent(screen, ALL_MARKERS);
    const isLeaving = tree.process && hasLeft(screen, markersOf(tree.process.agent.name)) !== 'no';
    const isDue = foreground !== tree.foreground || now >= tree.recheckAt;
    if (isDue || isLeaving || (drawn && !before.agent)) tree = await this.#readTree(tree, facts.pid, foreground, now);
    if (tree.process) return { agent: { name: tree.process.agent.name, process: tree.process }, tree };

    const successor = before.agent?.process ? facts.command : before.successor;
    if (successor === facts.command && (before.agent || drawn)) return { agent: null, tree, successor };
    return { ...(drawn ? { agent: { name: drawn, process: null } } : unlessGone(before, screen, now)), tree };
  }

  async #readTree(last: TreeCheck, panePid: number, foreground: string, now: number): Promise<TreeCheck> {
    const process = await this.host.findAgent(panePid);
    const intervalMs = foreground === last.foreground ? last.nextIntervalMs : FIRST_RECHECK_MS;
    const nextIntervalMs = Math.min(intervalMs * 2, process ? 4 * FIRST_RECHECK_MS : LAST_RECHECK_MS);
    return { process, foreground, recheckAt: now + intervalMs, nextIntervalMs };
  }
}

function unlessGone(before: Detection, screen: Screen, now: number): Pick<Detection, 'agent' | 'goneAt'> {
  const { agent, goneAt = now + ABSENCE_MS } = before;
  const verdict = agent ? hasLeft(screen, markersOf(agent.name)) : 'surely';
  if (verdict === 'no') return { agent };
  return verdict === 'likely' && now < goneAt ? { agent, goneAt } : { agent: null };
}
