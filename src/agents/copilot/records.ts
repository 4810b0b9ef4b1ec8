import { type Decoder, notice, numberIn, type Step, type Time, TURN_END } from '../transcript/steps.ts';

export interface CopilotEvent {
  type?: string;
  id?: string;
  timestamp?: string;
  /** Only a subagent's events have one. */
  agentId?: string;
  data?: Data;
}

interface Data {
  content?: string;
  source?: string;
  isAutopilotContinuation?: boolean;
  attachments?: unknown[];
  message?: string;
  summary?: string;
  parentToolCallId?: string;
  toolCallId?: string;
  toolName?: string;
  arguments?: unknown;
  success?: boolean;
  shellExecution?: { exitCode?: number };
  result?: { content?: string; detailedContent?: string };
  error?: { message?: string };
}

interface Arguments {
  old_str?: string;
  new_str?: string;
  file_text?: string;
  /** `ask_user` takes a form, or in older versions a question with choices. */
  message?: string;
  requestedSchema?: { properties?: Record<string, Field> };
  question?: string;
  choices?: string[];
}

interface Field {
  enum?: string[];
  enumNames?: string[];
  oneOf?: { const?: string; title?: string }[];
}

/** These only set the status line, or wait for a command that is shown already. */
const UNSHOWN = ['report_intent', 'read_bash', 'task_complete'];
const SHELL_TRAILER = /\n?<(?:shellId: \S+ completed|exited) with exit code (-?\d+)>$/;

export function createCopilotDecoder(): Decoder<CopilotEvent> {
  /** The choices of the last form, whose answer comes as a value rather than as the title that was shown. */
  let choices: Field['oneOf'];

  function callSteps(
    { toolCallId: callId, toolName: name = '', arguments: given }: Data,
    key: string | undefined,
    time: Time,
  ): Step[] {
    if (UNSHOWN.includes(name)) return [];
    if (name === 'ask_user') choices = onlyFieldOf(given as Arguments)?.oneOf;
    return [{ type: 'call', key, callId, time, name, input: inputOf(name, given) }];
  }

  function resultSteps({ toolCallId: callId, success, shellExecution, result, error }: Data, time: Time): Step[] {
    const text = String(result?.content ?? error?.message ?? '');
    const answer = /^User (?:responded|selected): (.*)/s.exec(text)?.[1];
    const outcome = {
      output: text.replace(SHELL_TRAILER, ''),
      failed: success === false,
      exitCode: shellExecution?.exitCode ?? numberIn(text, SHELL_TRAILER),
      diff: /^@@/m.test(result?.detailedContent ?? '') ? result?.detailedContent?.trimEnd() : undefined,
      answers: [choices?.find((choice) => choice.const === answer)?.title ?? answer],
    };
    return [{ type: 'result', callId, time, ...outcome }];
  }

  return ({ type, id: key, timestamp: time, agentId, data = {} }) => {
    if (agentId || data.parentToolCallId) return [];
    switch (type) {
      case 'user.message':
        return isTyped(data) ? [{ type: 'prompt', key, time, text: data.content || '[Attachment]' }] : [];
      case 'assistant.message':
        return [{ type: 'reply', key, time, text: data.content }];
      case 'session.task_complete':
        return [{ type: 'reply', key, time, text: data.summary }];
      case 'tool.execution_start':
      case 'tool.user_requested':
        return callSteps(data, key, time);
      case 'tool.execution_complete':
        return resultSteps(data, time);
      case 'abort':
        return [TURN_END, notice('interrupted', key, time)];
      case 'session.error':
        return [{ type: 'error', key, time, text: data.message }];
      case 'session.compaction_complete':
        return data.success === false ? [] : [notice('compacted', key, time)];
      case 'session.snapshot_rewind':
        return [notice('rewound', key, time)];
      case 'session.shutdown':
      case 'session.resume':
        return [TURN_END];
      default:
        return [];
    }
  };
}

/** Skills, other agents and autopilot also speak as the user. */
function isTyped({ source = 'user', isAutopilotContinuation, content, attachments }: Data): boolean {
  return source === 'user' && !isAutopilotContinuation && Boolean(content || attachments?.length);
}

/** A call's arguments, under the names that `actions.ts` knows. */
function inputOf(name: string, given: unknown): unknown {
  if (typeof given !== 'object' || given === null) return given;
  const { old_str, new_str, file_text, message, question, choices }: Arguments = given;
  if (name !== 'ask_user')
    return { ...given, old_string: old_str, new_string: new_str, ...(name === 'create' && { content: file_text }) };
  const field = onlyFieldOf(given);
  const options = choices ?? field?.oneOf?.map(({ title }) => title) ?? field?.enumNames ?? field?.enum;
  return { questions: [{ question: message ?? question, options }] };
}

function onlyFieldOf(form: Arguments | undefined): Field | undefined {
  const [only, ...others] = Object.values(form?.requestedSchema?.properties ?? {});
  return others.length === 0 ? only : undefined;
}
