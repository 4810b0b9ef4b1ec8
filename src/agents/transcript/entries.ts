import type { EventMeta } from '../../protocol/types.ts';
import { clip, detached, MAX_EVENT_TEXT, oneLine, plainText } from '../../text/text.ts';
import type { Entry, FullEntry } from '../agent.ts';
import type { Action } from './actions.ts';
import { countChanges, hunksOf } from './diffs.ts';
import type { ResultStep, Words } from './steps.ts';

/** What stays the same when an entry is revised. */
export type Identity = Pick<Entry, 'id' | 'position' | 'ts'>;

/** How a tool call ended. */
export type ToolOutcome = Pick<ResultStep, 'output' | 'failed' | 'exitCode' | 'diff'> & { endedAt: number | null };

const PREVIEW_LINES = 3;
const PREVIEW_WIDTH = 160;
const MAX_OPTIONS = 20;
const MAX_OPTION_TEXT = 200;

export function wordsEntry(identity: Identity, { type, running, reason }: Words, body: string): FullEntry {
  const meta = { ...(running && { running }), ...(reason && { reason }) };
  return {
    ...identity,
    kind: type,
    text: eventText(body),
    ...(Object.keys(meta).length > 0 && { meta }),
    body,
    body_format: type === 'reply' ? 'markdown' : 'text',
  };
}

/** Without an outcome, the call is still running. */
export function actionEntry(identity: Identity, tool: string, action: Action, outcome?: ToolOutcome): FullEntry {
  if (action.type === 'question') {
    const options = action.options.slice(0, MAX_OPTIONS).map((option) => oneLine(option, MAX_OPTION_TEXT));
    const text = eventText(action.text);
    return { ...identity, kind: 'question', text, meta: { options }, body: action.text, body_format: 'text' };
  }

  const meta = { tool: oneLine(tool, MAX_OPTION_TEXT), ...progressOf(identity, action, outcome) };
  const entry = { ...identity, kind: 'tool', text: eventText(headingOf(action)), meta } as const;
  if (action.type === 'edit' && !meta.failed) {
    const body = hunksOf(outcome?.diff || action.diff);
    return { ...entry, file: { path: eventText(action.path), ...countChanges(body) }, body, body_format: 'diff' };
  }

  const output = outcome?.output?.trimEnd() ?? '';
  if (action.type === 'command' || meta.failed) Object.assign(meta, previewOf(output));
  return { ...entry, body: bodyOf(action, output), body_format: 'text' };
}

export function withoutBody({ body: _body, body_format: _format, ...entry }: FullEntry): Entry {
  return entry;
}

function headingOf(action: Exclude<Action, { type: 'question' }>): string {
  if (action.type === 'command') return `$ ${action.command}`;
  if (action.type === 'edit') return `${action.verb} ${action.path}`;
  return action.text;
}

function bodyOf(action: Action, output: string): string {
  if (action.type === 'other') return output || action.detail;
  const isCut = action.type === 'command' && action.command.length > MAX_EVENT_TEXT - 2;
  return isCut ? `$ ${action.command}\n${output}` : output;
}

function progressOf({ ts }: Identity, action: Action, outcome?: ToolOutcome): EventMeta {
  if (!outcome) return { running: true };
  const { exitCode, failed, endedAt } = outcome;
  const hasExitCode = action.type === 'command' && Number.isInteger(exitCode);
  return {
    ...(hasExitCode ? { exit_code: exitCode } : (failed || exitCode) && { failed: true }),
    ...(ts !== null && endedAt !== null && endedAt >= ts && { duration_ms: endedAt - ts }),
  };
}

function previewOf(output: string): EventMeta {
  if (!output) return {};
  const lines = output.split(/\r?\n/);
  const last = lines.slice(-PREVIEW_LINES).map((line) => clip(plainText(line.slice(0, 4096)), PREVIEW_WIDTH));
  return { lines: lines.length, preview: detached(last.join('\n')) };
}

function eventText(text: string): string {
  return detached(clip(plainText(text.slice(0, MAX_EVENT_TEXT * 8)).trim(), MAX_EVENT_TEXT));
}
