import { typedText } from '../../text/typed-text.ts';
import { parseObject } from '../store/files.ts';
import { type FunctionPart, functionOutcome } from '../transcript/function-parts.ts';
import { type Decoder, notice, type Step, TURN_END, textOf } from '../transcript/steps.ts';

export interface GeminiRecord {
  sessionId?: string;
  projectHash?: string;
  kind?: string;
  lastUpdated?: string;
  summary?: string;
  /** Older versions keep the conversation as one document. */
  messages?: GeminiRecord[];
  $set?: GeminiRecord;

  id?: string;
  timestamp?: string;
  type?: string;
  model?: string;
  content?: unknown;
  parts?: unknown;
  displayContent?: unknown;
  toolCalls?: ToolCall[];
}

interface ToolCall {
  id?: string;
  name: string;
  args?: unknown;
  status?: string;
  timestamp?: string;
  result?: FunctionPart[];
  resultDisplay?: { fileDiff?: string };
}

const INJECTED = /^(<session_context>|<state_snapshot>|Please continue\.$|System: )/;
const APPENDED_CONTEXT = /\n*(--- Content from referenced files ---|<hook_context>).*/s;
const SHELL_MODE = /^I ran the following shell command:\n```sh\n(.*?)\n```\n\n[^\n]*\n```\n(.*)\n```$/s;
const ENDED = ['success', 'error', 'cancelled'];

/**
 * Gemini also edits the model's context in this file, which copies messages under new ids. A real prompt is followed by
 * an update of `lastUpdated` alone, and a real reply names its model. The edits themselves are not history.
 */
export function createGeminiDecoder(): Decoder<GeminiRecord> {
  let previous: GeminiRecord = {};
  return (record) => {
    const confirmed = Object.keys(record.$set ?? {}).join() === 'lastUpdated' ? previous : undefined;
    previous = record;
    if (confirmed?.type === 'user') return messageSteps(confirmed);
    const isCopy = record.type === 'gemini' && !record.model;
    return record.type === 'user' || isCopy ? [] : messageSteps(record);
  };
}

export function messageSteps(message: GeminiRecord): Step[] {
  const { id: key, timestamp: time, type } = message;
  const text = textOf(message.displayContent ?? message.content ?? message.parts).trim();
  if (type === 'user') return userSteps(text, message);
  if (type === 'error') return [{ type, key, time, text }];
  if (text === 'Request cancelled.' && type === 'info') return [TURN_END, notice('interrupted', key, time)];
  if (type === 'info' || type === 'warning') return [{ type: 'notice', key, time, text }];
  if (type !== 'gemini' && type !== 'model') return [];
  return [{ type: 'reply', key, time, text }, ...(message.toolCalls ?? []).flatMap((call) => callSteps(call, message))];
}

function userSteps(text: string, { id: key, timestamp: time }: GeminiRecord): Step[] {
  const [, command, output] = SHELL_MODE.exec(text) ?? [];
  if (command !== undefined) {
    const call: Step = { type: 'call', key, callId: key, time, name: 'shell', input: { command } };
    return [call, { type: 'result', callId: key, time: undefined, output }];
  }
  const typed = typedText(text);
  if (!typed || INJECTED.test(text) || text.startsWith('I ran the following shell command:')) return [];
  return [TURN_END, { type: 'prompt', key, time, text: typed.replace(APPENDED_CONTEXT, '') }];
}

/** The message is written again, whole, each time one of its calls moves on. */
function callSteps(toolCall: ToolCall, message: GeminiRecord): Step[] {
  const { id: callId, name, args, status = '', timestamp, result, resultDisplay } = toolCall;
  const call: Step = {
    type: 'call',
    key: `${message.id} ${callId}`,
    callId,
    time: message.timestamp,
    name,
    input: args,
  };
  if (!ENDED.includes(status)) return [call];
  const outcome = functionOutcome(result?.[0]);
  const given = name === 'ask_user' ? parseObject<{ answers?: unknown[] }>(outcome.output ?? '')?.answers : undefined;
  const details = { failed: status !== 'success', diff: resultDisplay?.fileDiff, answers: given };
  return [call, { type: 'result', callId, time: timestamp, ...outcome, ...details }];
}
