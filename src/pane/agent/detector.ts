import type { AgentProcess } from '../../agents/agent.ts';
import { ALL_MARKERS, markersOf } from '../../agents/markers.ts';
import type { AgentName } from '../../protocol/types.ts';
import { readAgentScreen } from '../../screen/agent/read.ts';
import { hasLeft, recogniseAgent, showsInputBox } from '../../screen/agent/recognise.ts';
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

/** A capture, and the process group that had the terminal just after it. */
export interface CaptureWithGroup extends Pick<Capture, 'facts' | 'screen'> {
  group: number | null;
}

/** Which agent has a pane, and what the next detection needs to know of this one. */
export interface Detection {
  agent: DetectedAgent | null;
  tree: TreeCheck;
  /** The process that has shown itself to be an interactive agent. */
  sessionPid?: number | null;
  /** The agent is not on screen, and will be taken for gone at this time. */
  goneAt?: number;
  /** The command that took over from an agent's process. What that agent left on screen is not live. */
  successor?: string;
}

/** The last reading of the process tree. */
interface TreeCheck {
  process: AgentProcess | null;
  /** What had the terminal. */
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

  async detect(before: Detection, { facts, screen, group }: CaptureWithGroup, now: number): Promise<Detection> {
    if (facts.dead) return { ...before, agent: null, goneAt: undefined };
    let { tree } = before;
    const foreground = `${facts.pid} ${facts.command} ${group} ${screen.alternate}`;
    // A command name may stay the same from a wrapper to the agent, or from one run to the next.
    const known = isKnownSession(tree.process, before) ? tree.process : null;
    const drawn = known ? null : recogniseAgent(screen, ALL_MARKERS);
    const isLeaving = known && hasLeft(screen, known.agent.markers) !== 'no';
    const isDue = foreground !== tree.foreground || now >= tree.recheckAt;
    const isOpening = !drawn && !before.agent && tree.process && showsSession(tree.process, screen);
    if (isDue || isLeaving || (drawn && !before.agent) || isOpening) {
      const process = await this.host.findAgent(facts.pid, drawn ?? before.agent?.name ?? null);
      tree = checked(tree, process, foreground, now);
    }
    const { process } = tree;
    if (process) {
      const agent = { name: process.agent.name, process };
      const isSession = isKnownSession(process, before) || drawn === agent.name || showsSession(process, screen);
      if (isSession) return { agent, tree, sessionPid: process.pid };
      if (before.agent?.process?.pid === process.pid) return { ...unlessGone(before, screen, now), tree };
    }

    const successor = before.agent?.process ? facts.command : before.successor;
    if (successor === facts.command && (before.agent || drawn)) return { agent: null, tree, successor };
    return { ...(drawn ? { agent: { name: drawn, process: null } } : unlessGone(before, screen, now)), tree };
  }
}

function checked(last: TreeCheck, process: AgentProcess | null, foreground: string, now: number): TreeCheck {
  const intervalMs = foreground === last.foreground ? last.nextIntervalMs : FIRST_RECHECK_MS;
  const nextIntervalMs = Math.min(intervalMs * 2, process ? 4 * FIRST_RECHECK_MS : LAST_RECHECK_MS);
  return { process, foreground, recheckAt: now + intervalMs, nextIntervalMs };
}

/** A session stays one whatever it draws later, unless a wrapper, such as an editor, may have put it out of sight. */
function isKnownSession(process: AgentProcess | null, { sessionPid }: Detection): boolean {
  return process !== null && process.pid === sessionPid && process.launch !== 'relayed';
}

/** Whether an agent's process shows itself to be interactive. Until it does, it is a command, and its output is kept. */
function showsSession({ agent, launch, hasSession, mayBeCommand }: AgentProcess, screen: Screen): boolean {
  if (showsInputBox(screen, agent.markers)) return true;
  if (launch === 'relayed') return false;
  if (hasSession) return true;
  // Subcommands have menus too.
  if (mayBeCommand) return false;
  return (launch === 'job' && screen.alternate) || readAgentScreen(screen, agent.markers).dialog !== null;
}

function unlessGone(before: Detection, screen: Screen, now: number): Pick<Detection, 'agent' | 'goneAt'> {
  const { agent, goneAt = now + ABSENCE_MS } = before;
  const verdict = agent ? hasLeft(screen, markersOf(agent.name)) : 'surely';
  if (verdict === 'no') return { agent };
  return verdict === 'likely' && now < goneAt ? { agent, goneAt } : { agent: null };
}
