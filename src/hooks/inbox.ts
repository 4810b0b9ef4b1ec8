import { mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CALL_VERSION, type HookCall } from './types.ts';

export const MAX_INBOX_FILES = 2000;
export const MAX_INBOX_BYTES = 16 * 1024 * 1024;

/** `TIME-RANDOM.BYTES.RANK.json`. The name says all that trimming needs, so that it costs one `readdir`. */
const FILE_NAME = /^(\d+)-\w+\.(\d+)\.(keep|spare)\.(json|tmp)$/;

interface InboxFile {
  name: string;
  ts: number;
  bytes: number;
  /** It holds neither a prompt nor a change of conversation, so it is the first to go. */
  isSpare: boolean;
  isComplete: boolean;
}

export function inboxFolder(stateFolder: string): string {
  return join(stateFolder, 'inbox');
}

/** Ids sort by time. */
export function newCallId(ts: number): string {
  return `${ts}-${process.pid.toString(36)}${Math.random().toString(36).slice(2, 8)}`;
}

/** One file per call, renamed into place: writers share nothing, and the daemon never meets half a call. */
export function postCall(inbox: string, call: HookCall): void {
  const json = JSON.stringify({ v: CALL_VERSION, ...call });
  const rank = call.prompt || call.type === 'session_start' ? 'keep' : 'spare';
  const stem = join(inbox, `${call.id}.${Buffer.byteLength(json)}.${rank}`);
  mkdirSync(inbox, { recursive: true, mode: 0o700 });
  writeFileSync(`${stem}.tmp`, json, { flag: 'wx', mode: 0o600 });
  renameSync(`${stem}.tmp`, `${stem}.json`);
}

/** Brings the inbox back within its limits, and says how many calls that cost. */
export function trimInbox(inbox: string): number {
  const files = listInbox(inbox);
  let bytes = files.reduce((sum, file) => sum + file.bytes, 0);
  let dropped = 0;
  for (const file of [...files.filter(({ isSpare }) => isSpare), ...files.filter(({ isSpare }) => !isSpare)]) {
    if (files.length - dropped <= MAX_INBOX_FILES && bytes <= MAX_INBOX_BYTES) break;
    rmSync(join(inbox, file.name), { force: true });
    bytes -= file.bytes;
    dropped++;
  }
  return dropped;
}

/** Oldest first. */
export function listInbox(inbox: string): InboxFile[] {
  return readdirSync(inbox)
    .sort()
    .flatMap((name) => {
      const parts = FILE_NAME.exec(name);
      if (!parts) return [];
      return {
        name,
        ts: Number(parts[1]),
        bytes: Number(parts[2]),
        isSpare: parts[3] === 'spare',
        isComplete: parts[4] === 'json',
      };
    });
}
