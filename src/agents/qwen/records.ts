import { typedText } from '../../text/typed-text.ts';
import { type FunctionPart, functionOutcome } from '../transcript/function-parts.ts';
import { notice, type Step, TURN_END, textOf } from '../transcript/steps.ts';

export interface QwenRecord {
  uuid?: string;
  timestamp?: string;
  cwd?: string;
  type?: string;
  subtype?: string;
  provenance?: string;
  isSidechain?: boolean;
  message?: { parts?: FunctionPart[] };
  toolCallResult?: { callId?: string; status?: string; resultDisplay?: Display };
  systemPayload?: { displayText?: string; customTitle?: string; uiEvent?: Record<string, string> };
}

interface Display {
  fileDiff?: string;
  answers?: { answer?: string }[];
}

const MID_TURN = 'mid_turn_user_message';

export function decodeQwen(record: QwenRecord): Step[] {
  if (record.isSidechain) return [];
  if (record.type === 'user') return userSteps(record);
  if (record.type === 'assistant') return assistantSteps(record);
  if (record.type === 'tool_result') return resultSteps(record);
  return systemSteps(record);
}

function userSteps({ uuid: key, timestamp: time, subtype, provenance, message, systemPayload }: QwenRecord): Step[] {
  const isTyped = provenance ? provenance === 'real_user' : !subtype || subtype === MID_TURN;
  if (!isTyped) return [];
  // Reminders may come before it, and the contents of files named with @ come after.
  const typed = message?.parts?.map((part) => typedText(textOf(part))).find(Boolean);
  const prompt: Step = { type: 'prompt', key, time, text: systemPayload?.displayText ?? typed };
  return subtype === MID_TURN ? [prompt] : [TURN_END, prompt];
}

function assistantSteps({ uuid, timestamp: time, message }: QwenRecord): Step[] {
  const calls = (message?.parts ?? []).flatMap(({ functionCall: call }, index): Step[] =>
    call ? [{ type: 'call', key: `${uuid} ${index}`, callId: call.id, time, name: call.name, input: call.args }] : [],
  );
  return [{ type: 'reply', key: uuid, time, text: textOf(message?.parts) }, ...calls];
}

function resultSteps({ timestamp: time, message, toolCallResult }: QwenRecord): Step[] {
  const { callId, status, resultDisplay } = toolCallResult ?? {};
  const responses = (message?.parts ?? []).filter(({ functionResponse }) => functionResponse);
  return responses.map((part) => ({
    type: 'result',
    callId: part.functionResponse?.id ?? callId,
    time,
    ...functionOutcome(part),
    failed: status === 'error' || status === 'cancelled',
    diff: resultDisplay?.fileDiff,
    answers: resultDisplay?.answers?.map(({ answer }) => answer),
  }));
}

function systemSteps({ uuid: key, timestamp: time, subtype, systemPayload }: QwenRecord): Step[] {
  if (subtype === 'chat_compression') return [notice('compacted', key, time)];
  if (subtype === 'rewind') return [notice('rewound', key, time)];
  const event = systemPayload?.uiEvent;
  const isApiError = event?.['event.name']?.endsWith('.api_error') && !/abort/i.test(event.error_type ?? '');
  return isApiError ? [{ type: 'error', key, time, text: event?.error_message ?? event?.error }] : [];
}
