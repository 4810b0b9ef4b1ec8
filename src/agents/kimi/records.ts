import { parseObject } from '../store/files.ts';
import { shellModeSteps } from '../transcript/shell-mode.ts';
import { notice, numberIn, type Step, TURN_END, textOf } from '../transcript/steps.ts';

interface KimiRecord {
  type?: string;
  time?: number;
  origin?: { kind?: string };
  input?: unknown;
  message?: { content?: unknown; origin?: { kind?: string } };
  event?: LoopEvent;
  reason?: string;
  error?: { message?: string };
}

interface LoopEvent {
  type?: string;
  part?: { type?: string; text?: string };
  toolCallId?: string;
  name: string;
  args?: unknown;
  result?: { output?: unknown; isError?: boolean };
}

const FAILURE = /\n?Command failed with exit code: (\d+)\.$/;

/** Nothing rewrites this file, so a record's position can stand for its id. */
export function decodeKimi({ type, time, origin, input, message, event, reason, error }: KimiRecord): Step[] {
  switch (type) {
    case 'turn.prompt':
    case 'turn.steer':
      return origin?.kind === 'user' ? [{ type: 'prompt', time, text: textOf(input) || '[Image]' }] : [];
    case 'context.append_loop_event':
      return event ? loopSteps(event, time) : [];
    case 'context.append_message':
      return message?.origin?.kind === 'shell_command' ? shellModeSteps(textOf(message.content), undefined, time) : [];
    case 'turn.ended':
      if (reason === 'cancelled') return [TURN_END, notice('interrupted', undefined, time)];
      return [TURN_END, { type: 'error', time, text: error?.message }];
    case 'context.apply_compaction':
      return [notice('compacted', undefined, time)];
    case 'context.undo':
      return [notice('rewound', undefined, time)];
    default:
      return [];
  }
}

function loopSteps({ type, part, toolCallId: callId, name, args, result }: LoopEvent, time?: number): Step[] {
  if (type === 'content.part' && part?.type === 'text') return [{ type: 'reply', time, text: part.text }];
  if (type === 'tool.call') return [{ type: 'call', callId, time, name, input: args }];
  if (type !== 'tool.result') return [];
  const output = textOf(result?.output);
  const given = output.startsWith('{"answers"') ? parseObject<{ answers: object }>(output)?.answers : undefined;
  const exitCode = result?.isError ? numberIn(output, FAILURE) : 0;
  const outcome = { output: output.replace(FAILURE, ''), failed: result?.isError, exitCode };
  return [{ type: 'result', callId, time, ...outcome, answers: Object.values(given ?? {}) }];
}
