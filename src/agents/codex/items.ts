import { parseObject } from '../store/files.ts';
import { replacementDiff } from '../transcript/diffs.ts';
import { tagged } from '../transcript/shell-mode.ts';
import { notice, type ResultStep, type Step, type Time, textOf } from '../transcript/steps.ts';

/** Something that Codex's interface showed, written once it was over. */
export interface Item {
  type?: string;
  id?: string;
  status?: string;
  content?: unknown;
  text?: string;
  questions?: unknown[];
  command?: unknown;
  exit_code?: number;
  aggregated_output?: string;
  changes?: Record<string, Change>;
  stderr?: string;
  server?: string;
  tool?: string;
  arguments?: unknown;
  result?: { content?: unknown };
  query?: string;
}

interface Change {
  type?: string;
  unified_diff?: string;
  content?: string;
}

const ANSWERS_TAG = 'send_user_message_question_reply';

export function itemSteps(item: Item, startedAt: Time, time: Time): Step[] {
  const failed = item.status === 'failed' || item.status === 'declined';
  const ran = (name: string, input: unknown, result: Partial<ResultStep>, key = item.id): Step[] => [
    { type: 'call', key, callId: key, time: startedAt, name, input },
    { type: 'result', callId: key, time, failed, ...result },
  ];

  switch (item.type) {
    case 'UserMessage':
      return userSteps(textOf(item.content) || '[Image]', item.id, time);
    case 'AgentMessage':
      return ran('request_user_input', { questions: item.questions }, {});
    case 'Plan':
      return [{ type: 'reply', key: item.id, time, text: item.text }];
    case 'CommandExecution':
      return ran(
        'exec_command',
        { command: item.command },
        { output: item.aggregated_output, exitCode: item.exit_code },
      );
    case 'FileChange':
      return Object.entries(item.changes ?? {}).flatMap(([path, change]) =>
        ran('edit', { path, unified_diff: diffOf(change) }, { output: item.stderr }, `${item.id} ${path}`),
      );
    case 'McpToolCall':
      return ran(`${item.server}.${item.tool}`, item.arguments, { output: textOf(item.result?.content) });
    case 'WebSearch':
    case 'Extension':
      return item.query ? ran('web_search', { query: item.query }, {}) : [];
    case 'ContextCompaction':
      return [notice('compacted', item.id, time)];
    default:
      return [];
  }
}

/** The answer to a question that did not block arrives as a message from the user. */
export function userSteps(text: string, key: string | undefined, time: Time): Step[] {
  if (!text.startsWith(`<${ANSWERS_TAG}>`)) return [{ type: 'prompt', key, time, text }];
  const replies = parseObject<{ answer?: string }[]>(tagged(text, ANSWERS_TAG)) ?? [];
  return [{ type: 'answer', key, time, text: replies.map(({ answer }) => answer).join('\n') }];
}

function diffOf({ type, unified_diff, content = '' }: Change): string {
  return unified_diff || (type === 'delete' ? replacementDiff(content, '') : replacementDiff('', content));
}
