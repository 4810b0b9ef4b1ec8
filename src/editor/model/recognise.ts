import { EditorError } from '../editor-error.ts';
import { asObject, type JsonObject } from './content.ts';
import { type FileEntry, parseLine } from './entry.ts';
import type { ParsedTranscript } from './transcript.ts';

const LOOK_ALIKES: Record<string, (first: JsonObject) => boolean> = {
  'a Codex transcript': (first) => first.type === 'session_meta',
  'a Gemini CLI transcript': (first) => 'projectHash' in first,
  'a Qwen Code transcript': (first) => 'parts' in asObject(first.message) || 'systemPayload' in first,
  'a Kimi Code transcript': (first) => 'protocol_version' in first,
  "Claude Code's input history": (first) => 'pastedContents' in first,
};

export function assertClaudeTranscript(file: string, { entries }: ParsedTranscript): void {
  if (entries.some(isClaudeEntry)) return;
  throw new EditorError('not_a_transcript', `${file} is not a Claude Code transcript: ${explain(entries)}.`);
}

function isClaudeEntry(entry: FileEntry): boolean {
  if (entry.type === 'file-history-snapshot') return true;
  if (entry.type === 'summary') return entry.cites.length > 0;
  // Qwen Code has the same envelope around a message with no `content`, so it has no blocks.
  return entry.blocks.length > 0 && (entry.uuid !== undefined || 'sessionId' in asObject(parseLine(entry.bytes)));
}

function explain([first]: readonly FileEntry[]): string {
  if (!first) return 'it is empty';
  const json = parseLine(first.bytes);
  if (!json) return 'it is not UTF-8 text with one JSON object on each line';
  const [lookAlike] = Object.entries(LOOK_ALIKES).find(([, matches]) => matches(json)) ?? [];
  return lookAlike ? `it looks like ${lookAlike}` : 'it holds no user or assistant message';
}
