import type { Call } from '../model/content.ts';
import { type Entry, isConversational } from '../model/entry.ts';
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
    const failures = pairs.filter((pair) => pair.result.block.failed && protection.mayRemovePair(pair));
    if (failures.length === 0) return [];
    const messages = history.filter(isConversational);
    const positions = new Map(messages.map((entry, position) => [entry, position]));
    const positionOf = (entry: Entry) => positions.get(entry) ?? Number.NaN;
    const successes = new Set(pairs.filter(({ result }) => !result.block.failed).map(({ call }) => call.block.id));
    const succeedsAt = (entry: Entry, attempt: string) =>
      callsIn(entry).some((call) => successes.has(call.block.id) && attemptOf(call) === attempt);

    // Latest first, unlinking each one found: an earlier failure of the same call is then next to the success.
    const following = new Map(messages.map((entry, position) => [entry, messages[position + 1]]));
    const gone = new Set<Entry>();
    const findings: Finding[] = [];
    for (const pair of failures.toReversed()) {
      if (!(positionOf(pair.result.entry) - positionOf(pair.call.entry) <= CALL_WITHIN)) continue;
      const attempt = attemptOf(pair.call);
      if (!nextMessages(pair, following, gone).some((entry) => succeedsAt(entry, attempt))) continue;
      findings.push({ edits: removePair(pair) });
      for (const { entry } of [pair.call, pair.result]) if (entry.blocks.length === 1) gone.add(entry);
    }
    return findings;
  },
};

function nextMessages({ result }: Pair, following: Map<Entry, Entry | undefined>, gone: Set<Entry>): Entry[] {
  const found: Entry[] = [];
  for (let entry: Entry | undefined = result.entry; entry && found.length < RETRY_WITHIN; ) {
    let next: Entry | undefined = following.get(entry);
    while (next && gone.has(next)) next = following.get(next);
    following.set(entry, next);
    if (next) found.push(next);
    entry = next;
  }
  return found;
}

function callsIn(entry: Entry): Placed<Call>[] {
  return entry.blocks.flatMap((block, index) => (block.kind === 'call' ? { entry, index, block } : []));
}

/** Equal for two calls that try the same thing. */
function attemptOf(call: Placed<Call>): string {
  const { family, name, input } = call.block;
  if (family === 'shell') return JSON.stringify([family, commandOf(call.block)]);
  return JSON.stringify(family === 'other' ? [name] : [name, ownPath(call), input.pattern]);
}
