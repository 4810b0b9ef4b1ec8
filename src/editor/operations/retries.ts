import { groupBy } from '../model/collections.ts';
import type { ToolCall } from '../model/content.ts';
import { type FileEntry, isConversational } from '../model/entry.ts';
import type { Pair, Placed } from '../model/exchanges.ts';
import { removePair } from '../plan/edits.ts';
import { commandOf, ownPath } from './call-paths.ts';
import type { Finding, Operation } from './operation.ts';

/** In messages: how far before a failure its call may be, and how far after it the retry. */
const CALL_WITHIN = 5;
const RETRY_WITHIN = 6;

export const retries: Operation = {
  unit: 'failed attempts',
  cost: 'The model forgets the errors of calls that then succeeded.',
  live: 'never',
  find({ history, pairs }, protection) {
    const failed = pairs.filter((pair) => pair.result.block.failed && protection.mayRemovePair(pair));
    if (failed.length === 0) return [];
    const succeeded = pairs.filter((pair) => !pair.result.block.failed);
    const failuresAt = groupBy(failed, ({ result }) => result.entry);
    const successesAt = groupBy(succeeded, ({ call }) => call.entry);
    const messages = history.filter(isConversational);

    // Latest first, not counting what will go: an earlier failure of the same call is then next to the success.
    const findings: Finding[] = [];
    const gone = new Set<FileEntry>();
    const following: FileEntry[] = [];
    const wasRetried = ({ call }: Pair) =>
      following.some((entry) => successesAt.get(entry)?.some((retry) => attemptOf(retry.call) === attemptOf(call)));

    for (const [position, message] of [...messages.entries()].reverse()) {
      for (const pair of failuresAt.get(message) ?? []) {
        const preceding = messages.slice(Math.max(0, position - CALL_WITHIN), position);
        if (!preceding.includes(pair.call.entry) || !wasRetried(pair)) continue;
        findings.push({ edits: removePair(pair) });
        for (const { entry } of [pair.call, pair.result]) if (entry.blocks.length === 1) gone.add(entry);
      }
      if (!gone.has(message)) following.push(message);
      if (following.length > RETRY_WITHIN) following.shift();
    }
    return findings;
  },
};

/** Equal for two calls that try the same thing. */
function attemptOf(call: Placed<ToolCall>): string {
  const { family, name, input } = call.block;
  if (family === 'shell') return JSON.stringify([family, commandOf(call.block)]);
  return JSON.stringify(family === 'other' ? [name] : [name, ownPath(call), input.pattern]);
}
