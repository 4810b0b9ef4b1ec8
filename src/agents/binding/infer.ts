import type { AgentStore, Binding, Evidence, StoredConversation } from '../agent.ts';
import { type Fit, fitOf } from './fit.ts';
import { recentMessagesOf } from './recent-messages.ts';

const MAX_CANDIDATES = 16;
const CLOCK_SLACK_MS = 1000;
/** When one prompt is sent to two panes at once, both conversations have it after this long. */
const SETTLE_MS = 1000;

interface Candidate extends Fit {
  conversation: StoredConversation;
  isNamed: boolean;
  isTaken: boolean;
  isCurrent: boolean;
  promptedAt: number;
}

/**
 * Works out which of a directory's conversations a pane shows, for an agent that does not say. It may be any that was
 * used since the agent started, or one of those `named` by the pane's title or command line.
 */
export async function inferBinding(
  evidence: Evidence,
  conversations: StoredConversation[],
  named: StoredConversation[],
): Promise<Binding | null> {
  const isLive = ({ id, last_used }: StoredConversation) =>
    id === evidence.current || last_used >= evidence.process.startedAt - CLOCK_SLACK_MS;
  const possible = [...new Set([...named, ...conversations.filter(isLive)])];
  const newest = possible.sort((left, right) => right.last_used - left.last_used).slice(0, MAX_CANDIDATES);
  const candidates = await Promise.all(newest.map((conversation) => weigh(conversation, named, evidence)));

  const best = choose(candidates);
  const isUnsettled = best && Math.abs(Date.now() - best.promptedAt) < SETTLE_MS;
  const chosen = isUnsettled ? candidates.find(({ isCurrent }) => isCurrent) : best;
  return chosen && !chosen.isTaken ? bindingOf(chosen.conversation) : null;
}

export function bindingOf({ agent, id, path }: StoredConversation): Binding {
  return { agent, id, path };
}

async function weigh(
  conversation: StoredConversation,
  named: StoredConversation[],
  evidence: Evidence,
): Promise<Candidate> {
  const recent = await recentMessagesOf(evidence.process.agent.store as AgentStore, conversation);
  return {
    ...fitOf(recent, evidence),
    conversation,
    isNamed: named.includes(conversation),
    isTaken: evidence.taken.has(conversation.id),
    isCurrent: conversation.id === evidence.current,
    promptedAt: recent.promptedAt,
  };
}

/** When another pane's conversation fits best, this pane lets go of its own, so that two that were swapped come right. */
function choose(candidates: Candidate[]): Candidate | undefined {
  const fitting = candidates.filter(({ score }) => score > 0);
  if (fitting.length === 0) return chooseUnseen(candidates);

  const contenders = upToDate(fitting);
  const highest = Math.max(...contenders.map(({ score }) => score));
  let finalists = contenders.filter(({ score }) => score === highest);
  const tieBreakers = [({ isTaken }: Candidate) => !isTaken, ({ isNamed }: Candidate) => isNamed];
  for (const test of tieBreakers) if (finalists.some(test)) finalists = finalists.filter(test);
  return finalists.length === 1 ? finalists[0] : finalists.find(({ isCurrent }) => isCurrent);
}

/**
 * After /clear or a fork, the old conversation has more in common with the pane, but only the new one ends as it does.
 * The current one may also be ahead of the pane, since an agent can write a prompt before it draws it.
 */
function upToDate(candidates: Candidate[]): Candidate[] {
  const level = candidates.filter(({ lastPrompt }) => lastPrompt === 'last');
  const isAhead = ({ isCurrent, lastPrompt, promptedAt }: Candidate) =>
    isCurrent && lastPrompt === 'earlier' && level.every((rival) => rival.promptedAt <= promptedAt);
  return level.length > 0 ? [...level, ...candidates.filter(isAhead)] : candidates;
}

/** The screen shows nothing of any. One prompt that a conversation lacks may not have been written yet. */
function chooseUnseen(candidates: Candidate[]): Candidate | undefined {
  const [named, ...namesakes] = candidates.filter(({ isNamed }) => isNamed);
  if (named && namesakes.length === 0 && named.agreement >= 0) return named;
  return candidates.find(({ isCurrent, agreement, hasDiverged }) => isCurrent && agreement >= -1 && !hasDiverged);
}
