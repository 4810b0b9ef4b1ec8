import type { Binding, Evidence, StoredConversation } from '../agent.ts';
import { gistOf } from './gist.ts';

const MAX_CANDIDATES = 12;
const RECENT_PROMPTS = 8;
/** Texts are compared by their first letters, since the screen cuts and wraps them. */
const COMPARED_LETTERS = 60;
/** A shorter reply could be on the screen by chance. */
const TELLING_LETTERS = 20;
/** More than agreement and replies can add up to. */
const SAME_ENDING = 100;
const CLOCK_SLACK_MS = 1000;

interface Fit {
  conversation: StoredConversation;
  /** The pane's prompts that it has, less those that it lacks. */
  agreement: number;
  score: number;
}

/**
 * Works out which of a directory's conversations a pane shows, for an agent that does not say. `named` are those that
 * the pane's title or command line points to; with none, any that was used since the agent started may be the one.
 */
export async function inferBinding(
  evidence: Evidence,
  conversations: StoredConversation[],
  named: StoredConversation[] = [],
): Promise<Binding | null> {
  const isLive = ({ id, last_used }: StoredConversation) =>
    id === evidence.current || last_used >= evidence.process.startedAt - CLOCK_SLACK_MS;
  const candidates = [...new Set([...named, ...conversations.filter(isLive)])]
    .filter(({ id }) => !evidence.taken.has(id))
    .sort((left, right) => right.last_used - left.last_used)
    .slice(0, MAX_CANDIDATES);
  const fits = await Promise.all(candidates.map((candidate) => fitOf(candidate, evidence)));
  const chosen = choose(fits, named, evidence.current);
  return chosen ? bindingOf(chosen) : null;
}

export function bindingOf({ agent, id, path }: StoredConversation): Binding {
  return { agent, id, path };
}

/** Whether a pane's title names a conversation. Agents cut a long name, with or without an ellipsis. */
export function isTitle(shown: string, title: string): boolean {
  return isAlike(openingOf(shown), openingOf(title));
}

function choose(fits: Fit[], named: StoredConversation[], current?: string): StoredConversation | undefined {
  const best = Math.max(...fits.map(({ score }) => score));
  const leaders = fits.filter(({ score }) => score === best && score > 0).map(({ conversation }) => conversation);
  const namedLeaders = leaders.filter((leader) => named.includes(leader));
  const finalists = namedLeaders.length > 0 ? namedLeaders : leaders;
  if (finalists.length === 1) return finalists[0];
  if (finalists.length > 1) return finalists.find(({ id }) => id === current);

  // The screen shows nothing of any. One prompt that a conversation lacks may not have been written yet.
  const onlyNamed = fits.find(({ conversation }) => named.length === 1 && conversation === named[0]);
  const bound = fits.find(({ conversation }) => conversation.id === current);
  if (onlyNamed && onlyNamed.agreement >= 0) return onlyNamed.conversation;
  return bound && bound.agreement >= -1 ? bound.conversation : undefined;
}

async function fitOf(conversation: StoredConversation, evidence: Evidence): Promise<Fit> {
  const gist = await gistOf(evidence.process.agent, conversation);
  const prompts = gist.prompts.map(openingOf).filter(Boolean);
  const typed = evidence.prompts.filter((prompt) => !/^[/!]/.test(prompt));
  const seen = typed.map(openingOf).filter(Boolean).slice(-RECENT_PROMPTS);
  const agreement = agreementOf(seen, prompts);
  if (seen.length > 0 && agreement <= 0) return { conversation, agreement, score: 0 };

  const screen = lettersOf(evidence.rows.join(''));
  const replies = [...new Set(gist.replies.map(openingOf))];
  const shown = replies.filter((reply) => reply.length >= TELLING_LETTERS && screen.includes(reply)).length;
  // Ending as the pane does outweighs all else: after /clear or a fork, the old conversation has more in common with it.
  const endsAlike = isAlike(seen.at(-1), prompts.at(-1));
  return { conversation, agreement, score: (endsAlike ? SAME_ENDING : 0) + agreement + shown };
}

/** Walks back through both. What the pane showed before the conversation's first prompt does not count against it. */
function agreementOf(seen: string[], told: string[]): number {
  let agreement = 0;
  let remaining = told;
  for (const prompt of seen.toReversed()) {
    if (remaining.length === 0) break;
    const index = remaining.findLastIndex((candidate) => isAlike(prompt, candidate));
    agreement += index < 0 ? -1 : 1;
    if (index >= 0) remaining = remaining.slice(0, index);
  }
  return agreement;
}

function isAlike(seen: string | undefined, told: string | undefined): boolean {
  if (!seen || !told) return false;
  return seen === told || (seen.length >= TELLING_LETTERS && told.startsWith(seen));
}

function openingOf(text: string): string {
  return lettersOf(text).slice(0, COMPARED_LETTERS);
}

/** Rendering changes spaces, bullets and emphasis, but leaves letters and digits. */
function lettersOf(text: string): string {
  return text.replace(/[^\p{L}\p{N}]+/gu, '');
}
