import { createHash } from 'node:crypto';
import { CONTENT, type ToolCall, type ToolResult } from '../model/content.ts';
import { type Exchange, exchangesIn, type Pair, type Placed } from '../model/exchanges.ts';
import type { ParsedTranscript } from '../model/transcript.ts';
import { type Edit, removeBlock, removePair, setValue } from '../plan/edits.ts';
import type { Diagnosis } from './check.ts';

type Half = Placed<ToolCall | ToolResult>;

const TOOL_ID = /^[\w-]+$/;

export function orphanedResults({ exchanges }: ParsedTranscript): Diagnosis[] {
  const orphans = [...exchanges.values()].flatMap(({ calls, results }) => (calls.length > 0 ? [] : results));
  return orphans.map((result) => ({
    kind: 'orphaned_result',
    line: result.entry.line,
    message: `The result for ${result.block.id} has no call.`,
    fix: 'Remove the result.',
    edits: [removeBlock(result)],
  }));
}

export function unansweredCalls({ exchanges }: ParsedTranscript): Diagnosis[] {
  const unanswered = [...exchanges.values()].flatMap(({ calls, results }) => (results.length > 0 ? [] : calls));
  return unanswered.map((call) => ({
    kind: 'unanswered_call',
    line: call.entry.line,
    message: `The ${call.block.name} call ${call.block.id} has no result.`,
    fix: 'Remove the call.',
    edits: [removeBlock(call)],
  }));
}

export function duplicateToolIds(transcript: ParsedTranscript): Diagnosis[] {
  const repeated = [...exchangesIn(transcript.sent)].filter(
    ([, { calls, results }]) => calls.length > 1 || results.length > 1,
  );
  const onChain = new Set(repeated.length > 0 ? transcript.links.chain() : []);
  return repeated.flatMap(([id, sent]) => {
    const { calls, results } = transcript.exchanges.get(id) ?? sent;
    // Of one call's results, the model has seen the one that the conversation went on from.
    const seen = calls.length === 1 ? results.filter(({ entry }) => onChain.has(entry)) : [];
    const pairs = pairUp({ calls, results: seen.length > 0 ? seen : results }, transcript);
    const paired = new Set<Half>(pairs.flatMap(({ call, result }) => [call, result]));
    const fault = ({ entry, block }: Half, fix: string, edits: Edit[]): Diagnosis => ({
      kind: 'duplicate_tool_id',
      line: entry.line,
      message: `Another ${block.kind} has the id ${id} too.`,
      fix,
      edits,
    });
    return [
      ...pairs
        .slice(1)
        .map(({ call, result }) => fault(call, 'Give it and its result a new id.', renamed([call, result]))),
      ...[...calls, ...results]
        .filter((half) => !paired.has(half))
        .map((half) => fault(half, 'Remove this one.', [removeBlock(half)])),
    ];
  });
}

export function invalidToolIds({ exchanges, context }: ParsedTranscript): Diagnosis[] {
  return [...exchanges].flatMap(([id, { calls, results }]): Diagnosis | [] => {
    const call = TOOL_ID.test(id) ? undefined : calls.find(({ entry }) => context.has(entry.offset));
    if (!call) return [];
    return {
      kind: 'invalid_tool_id',
      line: call.entry.line,
      message: `The id "${id}" is not made of letters, digits, "_" and "-".`,
      fix: 'Give the call and its result a new id.',
      edits: renamed([...calls, ...results]),
    };
  });
}

/** A result must be in the message after its call, so neither another reply nor a compaction may come between. */
export function lateResults(transcript: ParsedTranscript): Diagnosis[] {
  const open = new Map<string, Placed<ToolCall>>();
  const passed = new Map<string, Placed<ToolCall>>();
  const pass = (isPassed: (call: Placed<ToolCall>) => boolean) => {
    for (const [id, call] of open) if (isPassed(call) && open.delete(id)) passed.set(id, call);
  };
  const late: Pair[] = [];
  let lastRole: string | undefined;
  for (const entry of transcript.sent) {
    if (entry.isBoundary) pass((call) => !entry.cites.includes(call.entry.uuid ?? ''));
    if (entry.type === 'assistant' && lastRole === 'user') {
      pass((call) => transcript.turnOf(call.entry) !== transcript.turnOf(entry));
    }
    if (entry.blocks.length > 0) lastRole = entry.type;
    entry.blocks.forEach((block, index) => {
      if (block.kind === 'call') open.set(block.id, { entry, index, block });
      if (block.kind !== 'result' || open.delete(block.id)) return;
      const call = passed.get(block.id);
      if (call) late.push({ call, result: { entry, index, block } });
    });
  }
  return late.map((pair) => ({
    kind: 'misplaced_result',
    line: pair.result.entry.line,
    message: `The result for ${pair.call.block.id} is cut off from its call on line ${pair.call.entry.line}.`,
    fix: 'Remove both.',
    edits: removePair(pair),
  }));
}

/** Each result answers the first open call of the latest reply before it. */
function pairUp({ calls, results }: Exchange, transcript: ParsedTranscript): Pair[] {
  const pairs: Pair[] = [];
  let open: Placed<ToolCall>[] = [];
  let next = 0;
  for (const result of results) {
    for (let call = calls[next]; call && call.entry.offset < result.entry.offset; call = calls[++next]) {
      if (open[0] && transcript.turnOf(open[0].entry) !== transcript.turnOf(call.entry)) open = [];
      open.push(call);
    }
    const call = open.shift();
    if (call) pairs.push({ call, result });
  }
  return pairs;
}

/** The new id is derived rather than random, so that the preview is the edit. */
function renamed(halves: Half[]): Edit[] {
  const places = halves.map(({ entry, index, block }) => `${entry.offset} ${index} ${block.id}`);
  const id = `toolu_${createHash('sha256').update(places.join()).digest('hex').slice(0, 24)}`;
  return halves.map(({ entry, index, block }) =>
    setValue(entry, [...CONTENT, index, block.kind === 'call' ? 'id' : 'tool_use_id'], id),
  );
}
