import { notice, type Step } from '../transcript/steps.ts';

export interface Message {
  role?: string;
  /** True for the summary that compaction writes. On a user's message it is something else. */
  summary?: unknown;
  time?: { created?: number; completed?: number };
  error?: { name?: string; data?: { message?: string } };
}

export interface MessagePart {
  type?: string;
  text?: string;
  synthetic?: boolean;
  ignored?: boolean;
  time?: Span;
  tool?: string;
  state?: ToolState;
}

interface ToolState {
  status?: string;
  input?: unknown;
  output?: string;
  error?: string;
  time?: Span;
  metadata?: { exit?: number; diff?: string; answers?: unknown[] };
}

interface Span {
  start?: number;
  end?: number;
}

export function partSteps(part: MessagePart, key: string, time: number, message: Message): Step[] {
  const isOver = message.time?.completed !== undefined || message.error !== undefined;
  if (part.type === 'compaction') return [notice('compacted', key, time)];
  if (part.type === 'tool' && part.state) return toolSteps(part.tool ?? '', part.state, key, isOver);
  if (part.type !== 'text' || part.synthetic || part.ignored || message.summary === true) return [];
  if (message.role === 'user') return [{ type: 'prompt', key, time, text: part.text }];
  return [{ type: 'reply', key, time, text: part.text, running: !isOver && !part.time?.end }];
}

export function endingSteps({ error, time }: Message, key: string): Step[] {
  if (!error) return [];
  if (error.name === 'MessageAbortedError') return [notice('interrupted', key, time?.created)];
  return [{ type: 'error', key, time: time?.created, text: error.data?.message ?? error.name }];
}

function toolSteps(name: string, state: ToolState, key: string, isOver: boolean): Step[] {
  // Its arguments are still arriving.
  if (state.status === 'pending') return [];
  const call: Step = { type: 'call', key, callId: key, time: state.time?.start, name, input: state.input };
  if (state.status === 'running' && !isOver) return [call];
  const { exit, diff, answers } = state.metadata ?? {};
  const outcome = { output: state.output ?? state.error, failed: state.status !== 'completed' };
  return [call, { type: 'result', callId: key, time: state.time?.end, ...outcome, exitCode: exit, diff, answers }];
}
