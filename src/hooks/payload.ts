import { isAbsolute } from 'node:path';
import { redact } from '../text/redact.ts';
import { MAX_EVENT_TEXT, oneLine } from '../text/text.ts';
import { isRealPrompt, storableText, withoutContext } from './prompt-text.ts';
import type { HookCall, LifecycleType } from './types.ts';

export type HookMode = 'default' | 'verbose' | 'off';
export type Payload = Record<string, unknown>;
type Report = Pick<HookCall, 'type' | 'subagent' | 'session' | 'event' | 'prompt'>;

/** The tools that wait for the user or move the transcript. Only verbose mode reports the others. */
export const NOTABLE_TOOLS = ['AskUserQuestion', 'ExitPlanMode', 'EnterWorktree', 'ExitWorktree'];

const SESSION_ID = /^\w[\w.:-]{0,255}$/;
const MAX_PATH = 4096;

const START_TEXTS = new Map([
  ['clear', 'Conversation cleared'],
  ['resume', 'Conversation resumed'],
  ['fork', 'Conversation forked'],
]);

type Occurrence = { type: LifecycleType } & NonNullable<HookCall['event']>;
/** Gives one of a payload's fields as a short line without secrets; empty unless it is a string. */
type Field = (name: string) => string;

export function hookMode(env: NodeJS.ProcessEnv): HookMode {
  const mode = env.PANELOG_HOOK_MODE?.trim().toLowerCase();
  return mode === 'verbose' || mode === 'off' ? mode : 'default';
}

/** What is worth keeping of a payload, or null when nothing is. `callId` names a prompt that has no id of its own. */
export function readPayload(payload: Payload, mode: HookMode, callId: string): Report | null {
  const field: Field = (name) => lineOf(payload[name]);
  const occurrence = describe(field);
  if (!occurrence) return null;

  const { type, ...event } = occurrence;
  const subagent = field('agent_id') !== '';
  if (event.tool && mode !== 'verbose' && (subagent || !NOTABLE_TOOLS.includes(event.tool.name))) return null;

  const report = { type, subagent, session: sessionOf(payload) };
  // The start that follows says that the conversation was cleared or switched.
  const isQuiet = mode === 'off' || (type === 'session_end' && START_TEXTS.has(field('reason')));
  const announce = (text: string) => (isQuiet ? undefined : { ...event, text });
  if (type !== 'prompt') return { ...report, event: announce(event.text) };

  const prompt = subagent ? undefined : promptOf(payload, field('prompt_id') || callId);
  return { ...report, prompt, event: prompt && announce(lineOf(prompt.text)) };
}

function describe(field: Field): Occurrence | null {
  const name = field('hook_event_name');
  switch (name) {
    case 'SessionStart':
      return describeStart(field('source'));
    case 'SessionEnd':
      return { type: 'session_end', text: 'Session ended', reason: field('reason') };
    case 'UserPromptSubmit':
      return { type: 'prompt', text: 'Prompt submitted' };
    case 'PermissionRequest':
      return { type: 'permission', text: titled('Waiting for approval', field('tool_name')) };
    case 'Notification':
      return describeNotification(field('message'), field('notification_type'));
    case 'Stop':
      return { type: 'stop', text: 'Reply ready' };
    case 'StopFailure':
      return { type: 'failure', text: field('last_assistant_message') || 'The turn failed', reason: field('error') };
    case 'Interrupt':
      return { type: 'interrupt', text: 'Interrupted', reason: field('reason') };
    case 'PreCompact':
      return { type: 'compacting', text: 'Compacting the conversation', reason: field('trigger') };
    case 'SubagentStart':
      return { type: 'subagent_start', text: titled('Subagent started', field('agent_type')) };
    case 'SubagentStop':
      // Compaction ends with a subagent that has no type and never started.
      return field('agent_type')
        ? { type: 'subagent_stop', text: titled('Subagent finished', field('agent_type')) }
        : null;
    case 'TaskCreated':
      return { type: 'task_created', text: titled('Task created', field('task_subject')) };
    case 'TaskCompleted':
      return { type: 'task_completed', text: titled('Task completed', field('task_subject')) };
    case 'PreToolUse':
    case 'PostToolUse':
    case 'PostToolUseFailure':
      return {
        type: name === 'PreToolUse' ? 'tool_start' : 'tool_end',
        text: field('tool_name'),
        tool: { id: field('tool_use_id'), name: field('tool_name'), failed: name === 'PostToolUseFailure' },
      };
    // The SessionStart just before it has said the same.
    case 'PostCompact':
      return null;
    default:
      throw new Error(name ? `Ignored the event ${name}.` : 'The payload has no hook_event_name.');
  }
}

function describeStart(source: string): Occurrence {
  if (source === 'compact') return { type: 'compacted', text: 'Conversation compacted', reason: source };
  return { type: 'session_start', text: START_TEXTS.get(source) ?? 'Session started', reason: source };
}

function describeNotification(message: string, kind: string): Occurrence {
  const text = message || 'Needs your attention';
  if (kind ? kind === 'permission_prompt' : /permission/i.test(text)) return { type: 'permission', text };
  if (kind ? kind === 'idle_prompt' : /waiting for your input/i.test(text)) return { type: 'idle', text };
  return { type: 'notification', text, reason: kind };
}

function sessionOf({ session_id: id, transcript_path: path }: Payload): Report['session'] {
  if (typeof id !== 'string' || !SESSION_ID.test(id)) return undefined;
  const isKnown = typeof path === 'string' && path.length <= MAX_PATH && isAbsolute(path) && !/\p{Cc}/u.test(path);
  return isKnown ? { id, path } : { id };
}

function promptOf({ prompt }: Payload, id: string): Report['prompt'] {
  const typed = typeof prompt === 'string' ? withoutContext(prompt) : '';
  return isRealPrompt(typed) ? { id, text: storableText(typed) } : undefined;
}

function lineOf(value: unknown): string {
  return typeof value === 'string' ? oneLine(redact(value.slice(0, 4 * MAX_EVENT_TEXT))) : '';
}

function titled(title: string, subject: string): string {
  return subject ? oneLine(`${title}: ${subject}`) : title;
}
