import { lettersOf } from '../../screen/agent/wording.ts';
import type { Evidence } from '../agent.ts';
import type { RecentMessages } from './recent-messages.ts';

const RECENT_PROMPTS = 8;
/** Texts are compared by their first letters, since the screen cuts and wraps them. */
const COMPARED_LETTERS = 60;
/** Fewer could be the same by chance. */
const TELLING_LETTERS = 20;
/** Commands, and prompts that the screen shows with a placeholder, are not in the transcript as they look. */
const NOT_COMPARABLE = /^[/!]|\[(pasted?|image)\b/i;

/** How well a conversation explains what a pane shows. */
export interface Fit {
  /** The pane's prompts that it has, less those that it lacks. */
  agreement: number;
  /** It lacks the pane's last prompt, and went on with one that the pane never showed. */
  hasDiverged: boolean;
  /** Its agreement, and its replies that are on the screen. 0 when the pane's prompts speak against it. */
  score: number;
  /** Where it has the pane's last prompt. */
  lastPrompt: 'last' | 'earlier' | 'missing';
}

export function fitOf(recent: RecentMessages, { prompts, rows }: Pick<Evidence, 'prompts' | 'rows'>): Fit {
  const told = recent.prompts.map(openingOf).filter(Boolean);
  const comparable = prompts.filter((prompt) => !NOT_COMPARABLE.test(prompt));
  const seen = comparable.map(openingOf).filter(Boolean).slice(-RECENT_PROMPTS);
  const agreement = agreementOf(seen, told);
  const lastPrompt = findLastPrompt(seen, told);
  // A pane with one prompt may have been cleared, and its new conversation not written yet.
  const wentOnUnseen = seen.length > 1 && told.length > 0 && !seen.some((prompt) => isAlike(prompt, told.at(-1)));

  const screen = lettersOf(rows.join(''));
  const replies = [...new Set(recent.replies.map(openingOf))];
  const shown = replies.filter((reply) => reply.length >= TELLING_LETTERS && screen.includes(reply)).length;
  const score = seen.length > 0 && agreement <= 0 ? 0 : agreement + shown;
  return { agreement, hasDiverged: lastPrompt === 'missing' && wentOnUnseen, score, lastPrompt };
}

/** Whether a pane's title names a conversation. Agents cut a long name, with or without an ellipsis. */
export function isTitle(shown: string, title: string): boolean {
  return isAlike(openingOf(shown), openingOf(title));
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

function findLastPrompt(seen: string[], told: string[]): Fit['lastPrompt'] {
  const index = told.findLastIndex((prompt) => isAlike(seen.at(-1), prompt));
  if (index < 0) return 'missing';
  return index === told.length - 1 ? 'last' : 'earlier';
}

function isAlike(seen: string | undefined, told: string | undefined): boolean {
  if (!seen || !told) return false;
  return seen === told || (seen.length >= TELLING_LETTERS && told.startsWith(seen));
}

function openingOf(text: string): string {
  return lettersOf(text).slice(0, COMPARED_LETTERS);
}
