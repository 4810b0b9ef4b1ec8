import { groupBy, sum } from '../model/collections.ts';
import { BYTES_PER_TOKEN, type ToolCall } from '../model/content.ts';
import { type FileEntry, isConversational } from '../model/entry.ts';
import type { Pair, Placed } from '../model/exchanges.ts';
import { removePair } from '../plan/edits.ts';
import type { Remains } from '../plan/remains.ts';
import { allPaths, commandOf, isWithin } from './call-paths.ts';
import type { Operation } from './operation.ts';

const MIN_TOKENS = 100;
const WRITING_COMMAND = />(?!&|\s*\/dev\/null)|(^|[\s;&|(])(rm|mv|cp|ln|tee|touch|mkdir|chmod|chown|sed -i\S*)\s/;

export const tangents: Operation = {
  unit: 'tangents',
  cost: 'The model forgets what it looked at outside the project; what it said about it stays.',
  live: 'never',
  find(remains, protection) {
    const isOutside = outsideTest(remains);
    const outside = remains.pairs.filter((pair) => isOutside(pair.call) && protection.mayRemovePair(pair));
    return runsOf(remains, outside)
      .filter((run) => tokensOnDisk(run) >= MIN_TOKENS)
      .map((run) => ({ edits: run.flatMap(removePair) }));
  },
};

/** Whether a call changes nothing, and names only paths outside the working directory. */
function outsideTest({ history }: Remains): (call: Placed<ToolCall>) => boolean {
  const first = history.find(({ cwd }) => cwd)?.cwd;
  const latest = history.findLast(({ cwd }) => cwd)?.cwd;
  if (!first || !latest) return () => false;
  // After `cd src`, the rest of the project is still the project.
  const project = isWithin(first, latest) ? first : latest;

  return (call) => {
    if (call.block.family === 'write') return false;
    const paths = allPaths(call);
    const isInside = (path: string) => isWithin(project, path) || isWithin(call.entry.cwd ?? project, path);
    return paths.length > 0 && !paths.some(isInside) && !WRITING_COMMAND.test(commandOf(call.block) ?? '');
  };
}

/** Groups the pairs that no other message comes between. */
function runsOf({ history }: Remains, pairs: Pair[]): Pair[][] {
  if (pairs.length === 0) return [];
  const members = new Set(pairs.flatMap(entriesOf));
  const runNumbers = new Map<FileEntry, number>();
  let interruptions = 0;
  for (const entry of history) {
    if (members.has(entry)) runNumbers.set(entry, interruptions);
    else if (isConversational(entry)) interruptions++;
  }
  return [...groupBy(pairs, ({ call }) => runNumbers.get(call.entry)).values()];
}

function tokensOnDisk(run: Pair[]): number {
  return sum([...new Set(run.flatMap(entriesOf))], ({ bytes }) => bytes.length) / BYTES_PER_TOKEN;
}

function entriesOf({ call, result }: Pair): FileEntry[] {
  return [call.entry, result.entry];
}
