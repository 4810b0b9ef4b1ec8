import { randomUUID } from 'node:crypto';
import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { claudeRoot, transcriptPath } from '../../../agents/claude/store.ts';
import type { Beat } from './stories.ts';

/** Writes a conversation as Claude Code would, under the demo's own HOME. */
export class TranscriptWriter {
  readonly #path: string;
  #callId = '';

  constructor() {
    const status = { pid: process.pid, sessionId: randomUUID(), cwd: process.cwd() };
    const statusPath = join(claudeRoot(process.env), 'sessions', `${status.pid}.json`);
    this.#path = transcriptPath(process.env, status.sessionId, status.cwd);
    for (const path of [statusPath, this.#path]) mkdirSync(dirname(path), { recursive: true });
    writeFileSync(statusPath, JSON.stringify(status));
  }

  begin(beat: Beat): void {
    this.#callId = randomUUID();
    if ('text' in beat) this.#append(beat.type === 'prompt' ? 'user' : 'assistant', { type: 'text', text: beat.text });
    else this.#append('assistant', { type: 'tool_use', id: this.#callId, ...callOf(beat) });
  }

  finish(beat: Beat): void {
    if (beat.type === 'read') this.#result(beat.output);
    if (beat.type === 'edit') this.#result('Updated.', { diff: beat.diff });
    if (beat.type !== 'run') return;
    const { exitCode, output } = beat;
    this.#result(exitCode ? `Exit code ${exitCode}\n${output}` : output, { isError: Boolean(exitCode) });
  }

  refuse(): void {
    this.#result('The user refused this command.', { isError: true });
  }

  #result(content: string, { isError = false, diff }: { isError?: boolean; diff?: string[] } = {}): void {
    const block = { type: 'tool_result', tool_use_id: this.#callId, content, is_error: isError };
    this.#append('user', block, diff && { toolUseResult: { structuredPatch: [hunkOf(diff)] } });
  }

  #append(type: 'user' | 'assistant', block: object, extra?: object): void {
    const stamp = { uuid: randomUUID(), timestamp: new Date().toISOString(), cwd: process.cwd() };
    const record = { type, ...stamp, message: { role: type, content: [block] }, ...extra };
    appendFileSync(this.#path, `${JSON.stringify(record)}\n`);
  }
}

function callOf(beat: Exclude<Beat, { text: string }>): { name: string; input: object } {
  if (beat.type === 'run') return { name: 'Bash', input: { command: beat.command } };
  if (beat.type === 'read') return { name: 'Read', input: { file_path: beat.path } };
  const [old_string, new_string] = ['+', '-'].map((sign) => without(sign, beat.diff).join('\n'));
  return { name: 'Edit', input: { file_path: beat.path, old_string, new_string } };
}

function hunkOf(lines: string[]): object {
  return {
    oldStart: 1,
    oldLines: without('+', lines).length,
    newStart: 1,
    newLines: without('-', lines).length,
    lines,
  };
}

/** One side of a diff. */
function without(sign: string, diff: string[]): string[] {
  return diff.filter((line) => !line.startsWith(sign)).map((line) => line.slice(1));
}
