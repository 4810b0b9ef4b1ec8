import { type Decoder, notice, numberIn, type Step, type Time, TURN_END, textOf } from '../transcript/steps.ts';

export interface PiRecord {
  type?: string;
  id?: string;
  /** Entries form a tree. Going back with /tree starts a branch in the same file. */
  parentId?: string | null;
  timestamp?: string;
  cwd?: string;
  name?: string;
  message?: Message;
}

interface Message {
  role?: string;
  content?: string | Part[];
  stopReason?: string;
  errorMessage?: string;
  toolCallId?: string;
  isError?: boolean;
  details?: { patch?: string; answer?: string | null };
  /** A command that the user ran with `!`. */
  command?: string;
  output?: string;
  exitCode?: number;
  cancelled?: boolean;
}

interface Part {
  type?: string;
  id?: string;
  name: string;
  arguments?: Arguments;
}

interface Replacement {
  oldText?: string;
  newText?: string;
}

interface Arguments extends Replacement {
  edits?: Replacement[];
  question?: string;
  options?: unknown[];
}

const FAILURE = /\n*Command exited with code (\d+)$/;
const CANCELLED = /^User cancelled.*/;
/** The files that were named with @ on the command line. */
const ATTACHED_FILES = /^(?:<file name="[^"\n]*">.*?<\/file>\n)+/s;
const SKILL = /^<skill name="([^"]+)" location="[^"]+">\n.*?\n<\/skill>\s*/s;

export function createPiDecoder(): Decoder<PiRecord> {
  let leaf: string | undefined;
  return ({ type, id, parentId, timestamp: time, message }) => {
    const hasBranched = leaf !== undefined && parentId !== undefined && parentId !== leaf;
    leaf = type === 'session' ? undefined : id;
    const steps: Step[] = hasBranched ? [TURN_END, notice('rewound', id, time)] : [];
    if (type === 'compaction') steps.push(notice('compacted', `${id} compaction`, time));
    if (type === 'message' && message) steps.push(...messageSteps(message, id, time));
    return steps;
  };
}

function messageSteps(message: Message, key: string | undefined, time: Time): Step[] {
  const { role, toolCallId, isError, details, command, output, exitCode, cancelled } = message;
  const text = textOf(message.content);
  switch (role) {
    case 'user': {
      const typed = text.replace(ATTACHED_FILES, '').replace(SKILL, '/skill:$1 ');
      return [TURN_END, { type: 'prompt', key, time, text: typed || '[Attachment]' }];
    }
    case 'assistant':
      return [{ type: 'reply', key, time, text }, ...callSteps(message, key, time), ...endingSteps(message, key, time)];
    case 'toolResult': {
      const outcome = {
        output: text.replace(FAILURE, ''),
        failed: isError,
        exitCode: isError ? numberIn(text, FAILURE) : 0,
      };
      const answers = [details?.answer ?? CANCELLED.exec(text)?.[0]];
      return [{ type: 'result', callId: toolCallId, time, ...outcome, diff: details?.patch?.trimEnd(), answers }];
    }
    case 'bashExecution':
      return [
        { type: 'call', key, callId: key, time, name: 'shell', input: { command } },
        { type: 'result', callId: key, time: undefined, output, exitCode, failed: cancelled },
      ];
    default:
      return [];
  }
}

function callSteps({ content }: Message, key: string | undefined, time: Time): Step[] {
  const calls = Array.isArray(content) ? content.filter((part) => part?.type === 'toolCall') : [];
  return calls.map(({ id: callId, name, arguments: given }) => {
    return { type: 'call', key: key && `${key} ${callId}`, callId, time, name, input: inputOf(given ?? {}) };
  });
}

function endingSteps({ stopReason, errorMessage }: Message, key: string | undefined, time: Time): Step[] {
  if (stopReason === 'aborted') return [TURN_END, notice('interrupted', `${key} aborted`, time)];
  return stopReason === 'error' ? [TURN_END, { type: 'error', key, time, text: errorMessage }] : [];
}

/** A call's arguments, under the names that `actions.ts` knows. pi asks only through an extension's tool. */
function inputOf(given: Arguments): object {
  if (typeof given.question === 'string' && given.options) return { questions: [given] };
  const replacements = Array.isArray(given.edits) ? given.edits : [given];
  if (!replacements.some((edit) => edit?.newText !== undefined)) return given;
  return { ...given, edits: replacements.map(({ oldText, newText }) => ({ oldString: oldText, newString: newText })) };
}
