import type { AgentName } from '../protocol/types.ts';

/** The conversation that a pane's agent last reported. A nested agent or a subagent never changes it. */
export interface SessionRecord {
  /** Null when the hook was registered without naming its agent. */
  agent: AgentName | null;
  id: string;
  /** Absent when unknown, which says nothing of whether a transcript exists. */
  path?: string;
  /** The agent's process, when known. */
  pid?: number;
  /** When the newest call was made. A record from before an agent started is not about that agent. */
  ts: number;
  /** The conversation was left, and no other has started since. */
  ended: boolean;
}

export const LIFECYCLE_TYPES = [
  'session_start',
  'session_end',
  'prompt',
  'permission',
  'notification',
  'idle',
  'stop',
  'failure',
  'interrupt',
  'compacting',
  'compacted',
  'subagent_start',
  'subagent_stop',
  'task_created',
  'task_completed',
  'tool_start',
  'tool_end',
] as const;

export type LifecycleType = (typeof LIFECYCLE_TYPES)[number];

/** Something that an agent's hook reported. It may come again, with the same id: after a crash, or from a second hook. */
export interface LifecycleEvent {
  /** Safe in a URL path. */
  id: string;
  ts: number;
  type: LifecycleType;
  /** One plain line, fit to be an event's text. */
  text: string;
  /** The agent's own word for the cause: `startup`, `clear`, `resume`, `fork`, `permission_denied` and so on. */
  reason?: string;
  /** The call that a `tool_start` or `tool_end` is about. `id` is the one in the transcript. */
  tool?: { id: string; name: string; failed: boolean };
  /** A subagent did it, so the pane's transcript will not tell of it. */
  subagent?: boolean;
}

/** A prompt in full, as one source saw it. The history tells which sightings are of the same prompt. */
export interface SeenPrompt {
  source: 'hook' | 'transcript' | 'screen';
  /** The same whenever this source reports this prompt again. */
  id: string;
  ts: number | null;
  text: string;
}

export const CALL_VERSION = 1;

/** One run of the hook, as it waits in the inbox. */
export interface HookCall {
  id: string;
  ts: number;
  server_pid: number;
  pane_id: string;
  agent: AgentName | null;
  /** The process that ran the hook, and those above it in the pane. They tell a nested agent from its host. */
  pid?: number;
  ancestors: number[];
  /** A hash of the payload. */
  digest: string;
  type: LifecycleType;
  subagent: boolean;
  session?: { id: string; path?: string };
  /** Absent when there is nothing to announce. */
  event?: Pick<LifecycleEvent, 'text' | 'reason' | 'tool'>;
  prompt?: { id: string; text: string };
}
