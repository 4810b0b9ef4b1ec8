import * as v from 'valibot';
import { type AgentName, isAgentName } from '../protocol/types.ts';
import { StateFile } from '../state/state-file.ts';
import type { HookCall, SessionRecord } from './types.ts';

const RECORD_VERSION = 1;

const recordSchema = v.object({
  agent: v.nullable(v.custom<AgentName>(isAgentName)),
  id: v.string(),
  path: v.optional(v.string()),
  pid: v.optional(v.number()),
  ts: v.number(),
  ended: v.boolean(),
});

export function sessionFile(path: string): StateFile<SessionRecord> {
  return new StateFile(path, RECORD_VERSION, recordSchema);
}

/** Whether a call comes from an agent that the pane's agent started, or from a command such as `claude mcp list`. */
export function isForeign(record: SessionRecord | null, call: HookCall): boolean {
  if (record?.pid === undefined) return false;
  const endsAnother = call.type === 'session_end' && call.session?.id !== record.id;
  return endsAnother || call.ancestors.includes(record.pid);
}

/** The record after a call: the same object when the call does not bear on it. */
export function advanceRecord(record: SessionRecord | null, call: HookCall): SessionRecord | null {
  const { session, type, agent, pid, ts } = call;
  if (!session || call.subagent || (record && ts < record.ts)) return record;

  // Any other call may be a straggler from a conversation that the pane has left.
  const isOpening = type === 'session_start' || type === 'compacted' || type === 'prompt';
  if (record && !isOpening && (record.ended || record.id !== session.id)) return record;

  const path = session.path ?? (record?.id === session.id ? record.path : undefined);
  return { agent, id: session.id, path, pid, ts, ended: type === 'session_end' };
}
