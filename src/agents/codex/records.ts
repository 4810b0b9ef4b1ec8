import { type Decoder, notice, type Step, type Time, TURN_END, textOf } from '../transcript/steps.ts';
import { type Item, itemSteps, userSteps } from './items.ts';
import { ModelCalls, type ModelItem } from './model-calls.ts';

export interface CodexRecord {
  timestamp?: string;
  /** Only in the newer format, which also has an `item_completed` event for all that the interface shows. */
  ordinal?: number;
  type?: string;
  payload?: Payload;
}

interface Payload extends ModelItem, Pick<Item, 'changes' | 'command' | 'exit_code' | 'aggregated_output'> {
  role?: string;
  content?: unknown;
  message?: string;
  error?: { message?: string };
  item?: Item;
  started_at_ms?: number;
  success?: boolean;
}

const INJECTED = /^\s*(<\w+[\s>]|# AGENTS\.md|Warning:)/;

/** A rollout tells most things twice: as events for the interface, and as the model saw them. */
export function createCodexDecoder(): Decoder<CodexRecord> {
  const calls = new ModelCalls();
  let previous: CodexRecord = {};
  let unechoedReply: string | undefined;
  let lastPrompt: string | undefined;

  function decodeEvent(payload: Payload, time: Time): Step[] {
    switch (payload.type) {
      case 'item_completed':
        return completed(payload.item ?? {}, payload.started_at_ms ?? time, time);
      case 'exec_command_end':
        return completed({ ...payload, type: 'CommandExecution', id: payload.call_id }, time, time);
      case 'patch_apply_end':
        return completed({ ...payload, type: 'FileChange', id: payload.call_id }, time, time);
      case 'user_message':
        return prompt(payload.message ?? '', time);
      case 'agent_message':
        return reply(payload.message, undefined, time);
      case 'context_compacted':
        return [notice('compacted', undefined, time)];
      case 'thread_rolled_back':
        return [notice('rewound', undefined, time)];
      case 'turn_aborted':
        return [TURN_END, notice('interrupted', undefined, time)];
      case 'error':
      case 'task_complete':
        return [TURN_END, { type: 'error', time, text: payload.error?.message ?? payload.message }];
      default:
        return [];
    }
  }

  function completed(item: Item, startedAt: Time, time: Time): Step[] {
    if (item.type === 'AgentMessage' && !item.questions) return reply(textOf(item.content), item.id, time);
    return calls.isShownAlready(item) ? [] : itemSteps(item, startedAt, time);
  }

  function decodeMessage({ role, content }: Payload, time: Time): Step[] {
    if (role !== 'assistant') return [];
    // With no event in between, the message before this one is all there is of the prompt.
    const asked = previous.payload?.role === 'user' ? textOf(previous.payload.content) : '';
    const isUntold = asked && asked !== lastPrompt && !INJECTED.test(asked);
    return [...(isUntold ? prompt(asked, previous.timestamp) : []), ...reply(textOf(content), undefined, time)];
  }

  function prompt(text: string, time: Time): Step[] {
    lastPrompt = text;
    unechoedReply = undefined;
    return userSteps(text, undefined, time);
  }

  /** The older format has each reply twice, in either order. */
  function reply(text: string | undefined, key: string | undefined, time: Time): Step[] {
    const isEcho = key === undefined && text === unechoedReply;
    unechoedReply = isEcho ? undefined : text;
    return isEcho ? [] : [{ type: 'reply', key, time, text }];
  }

  function decode({ type, payload, ordinal, timestamp }: CodexRecord): Step[] {
    if (!payload) return [];
    if (type === 'event_msg') return decodeEvent(payload, timestamp);
    if (type !== 'response_item') return [];
    if (payload.type !== 'message') return calls.decode(payload, timestamp);
    return ordinal === undefined ? decodeMessage(payload, timestamp) : [];
  }

  return (record) => {
    const steps = decode(record);
    previous = record;
    return steps;
  };
}
