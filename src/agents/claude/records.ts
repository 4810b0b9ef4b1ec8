import { shellModeSteps, tagged } from '../transcript/shell-mode.ts';
import { notice, numberIn, type Step, TURN_END, textOf } from '../transcript/steps.ts';

export interface ClaudeRecord {
  type?: string;
  subtype?: string;
  uuid?: string;
  timestamp?: string;
  cwd?: string;
  isSidechain?: boolean;
  isMeta?: boolean;
  isCompactSummary?: boolean;
  isApiErrorMessage?: boolean;
  origin?: Origin;
  message?: { content?: string | Block[] };
  content?: string;
  attachment?: { type?: string; commandMode?: string; prompt?: unknown; origin?: Origin; isMeta?: boolean };
  toolUseResult?: ToolUseResult;
  customTitle?: string;
  aiTitle?: string;
}

interface Origin {
  kind?: string;
}

interface Block {
  type?: string;
  id?: string;
  name: string;
  input?: unknown;
  tool_use_id?: string;
  content?: unknown;
  is_error?: boolean;
}

interface ToolUseResult {
  backgroundTaskId?: string;
  structuredPatch?: { oldStart: number; oldLines: number; newStart: number; newLines: number; lines: string[] }[];
  questions?: { question: string }[];
  answers?: Record<string, unknown>;
}

/** Older versions mark what they inject only by these tags. */
const INJECTED = /^<(task-notification|agent-message|teammate-message|local-command-\w+|user-prompt-submit-hook)[\s>]/;
const CONTEXT = /<(system-reminder|ide_opened_file|ide_selection)>[\s\S]*?(?:<\/\1>|$)/g;
const PASTE_MARK = /<\/?pasted_content id="[^"]*">\n?/g;

export function decodeClaude(record: ClaudeRecord): Step[] {
  if (record.isSidechain) return [];
  if (record.type === 'assistant') return assistantSteps(record);
  if (record.type === 'user') return [...resultSteps(record), ...userSteps(record)];
  if (record.type === 'attachment') return queuedPromptSteps(record);
  if (record.type === 'system') return systemSteps(record);
  return [];
}

function assistantSteps({ uuid, timestamp: time, message, isApiErrorMessage }: ClaudeRecord): Step[] {
  const text = textOf(message?.content);
  if (isApiErrorMessage) return [{ type: 'error', key: uuid, time, text }];
  // Written in the model's name to close a turn that was cut short.
  if (text === 'No response requested.') return [];
  const calls = blocksOf(message, 'tool_use').map(
    ({ id, name, input }): Step => ({ type: 'call', key: id && `${uuid} ${id}`, callId: id, time, name, input }),
  );
  return [{ type: 'reply', key: uuid, time, text }, ...calls];
}

function resultSteps({ timestamp: time, message, toolUseResult: details }: ClaudeRecord): Step[] {
  return blocksOf(message, 'tool_result').map(({ tool_use_id, content, is_error }) => {
    const output = textOf(content);
    const success = details?.backgroundTaskId ? undefined : 0;
    return {
      type: 'result',
      callId: tool_use_id,
      time,
      output: output.replace(/^Exit code \d+\n?/, '').replace(/<\/?tool_use_error>/g, ''),
      failed: is_error,
      exitCode: is_error ? numberIn(output, /^Exit code (\d+)/) : success,
      diff: diffOf(details),
      answers: details?.questions?.map(({ question }) => details.answers?.[question]),
    };
  });
}

function diffOf(details: ToolUseResult | undefined): string | undefined {
  const hunks = details?.structuredPatch?.map(({ oldStart, oldLines, newStart, newLines, lines }) =>
    [`@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`, ...lines].join('\n'),
  );
  return hunks?.join('\n');
}

function userSteps({ uuid, timestamp: time, message, origin, isMeta, isCompactSummary }: ClaudeRecord): Step[] {
  if (isMeta || isCompactSummary || !isHuman(origin) || blocksOf(message, 'tool_result').length > 0) return [];
  const text = textOf(message?.content).trim();
  if (text.startsWith('[Request interrupted by user')) return [TURN_END, notice('interrupted', uuid, time)];
  if (/^<bash-(input|stdout|stderr)>/.test(text)) return shellModeSteps(text, uuid, time);
  if (/^<command-(name|message)>/.test(text)) {
    // A skill or custom command goes to the model and has its message first. A built-in one stays local.
    const type = origin || text.startsWith('<command-message>') ? 'prompt' : 'notice';
    return [{ type, key: uuid, time, text: slashCommand(text) }];
  }
  if (!origin && INJECTED.test(text)) return [];
  const images = blocksOf(message, 'image').map(() => '[Image]');
  const typed = typedText(text) || images.join(' ');
  return typed ? [TURN_END, { type: 'prompt', key: uuid, time, text: typed }] : [];
}

/** A prompt typed while a tool runs is an attachment, not a user entry. */
function queuedPromptSteps({ uuid, timestamp: time, attachment }: ClaudeRecord): Step[] {
  if (attachment?.type !== 'queued_command' || attachment.isMeta || !isHuman(attachment.origin)) return [];
  const text = textOf(attachment.prompt).trim();
  if ((attachment.commandMode ?? 'prompt') !== 'prompt' || INJECTED.test(text)) return [];
  return [{ type: 'prompt', key: uuid, time, text: typedText(text) }];
}

function systemSteps({ uuid, timestamp: time, subtype, content }: ClaudeRecord): Step[] {
  if (subtype === 'turn_duration') return [TURN_END];
  if (subtype === 'compact_boundary') return [notice('compacted', uuid, time)];
  if (subtype === 'local_command') return [{ type: 'notice', key: uuid, time, text: slashCommand(content ?? '') }];
  return [];
}

function isHuman(origin: Origin | undefined): boolean {
  return !origin || origin.kind === 'human';
}

function typedText(text: string): string {
  return text
    .replace(CONTEXT, (match, tag) => (match.endsWith(`</${tag}>`) ? '' : match))
    .replace(PASTE_MARK, '')
    .trim();
}

function slashCommand(text: string): string {
  return `${tagged(text, 'command-name')} ${tagged(text, 'command-args')}`;
}

function blocksOf(message: ClaudeRecord['message'], type: string): Block[] {
  return Array.isArray(message?.content) ? message.content.filter((block) => block?.type === type) : [];
}
