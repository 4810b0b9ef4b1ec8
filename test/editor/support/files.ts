import { mkdirSync, mkdtempSync, realpathSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { cleanFile } from '../../../src/editor/editor.ts';
import { DEFAULT_LIMITS } from '../../../src/editor/operations/outputs.ts';
import { OPERATION_NAMES } from '../../../src/protocol/editor-reports.ts';
import { conversation, SESSION } from './conversation.ts';

/** Has something to remove for a live clean, and one more thing for a full one. */
export function cluttered() {
  return conversation()
    .snapshot()
    .progress()
    .reply(`Done.\n${'─'.repeat(30)}`)
    .end();
}

/** Stores a transcript where Claude Code would under `home`, last written a minute ago. */
export function store({ bytes }, home = temporaryFolder()) {
  const file = join(home, '.claude/projects/-work-shop', `${SESSION}.jsonl`);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, bytes, { mode: 0o600 });
  const lastWritten = new Date(Date.now() - 60_000);
  utimesSync(file, lastWritten, lastWritten);
  return file;
}

export function cleanAt(file, only = OPERATION_NAMES, mode = {}) {
  return cleanFile({ file, agent_pid: null }, only, DEFAULT_LIMITS, mode);
}

function temporaryFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'panelog-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}
