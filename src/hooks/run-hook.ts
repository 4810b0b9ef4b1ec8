import { fstatSync, readSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../protocol/refusal.ts';
import { CappedLog } from '../state/capped-log.ts';
import { resolveSocket, stateFolder } from '../state/paths.ts';
import { hashText } from '../text/text.ts';
import { identifyCaller } from './caller.ts';
import { inboxFolder, newCallId, postCall, trimInbox } from './inbox.ts';
import { applyMutes, readMutes } from './mutes.ts';
import { hookMode, type Payload, readPayload } from './payload.ts';

const MAX_PAYLOAD_BYTES = 32 * 1024 * 1024;
/** The ids that tell two payloads apart come first. */
const DIGEST_BYTES = 2048;

/**
 * Takes one payload from stdin to the inbox. It neither throws nor prints: an agent shows a hook's failures to the
 * user, and hands its output to the model.
 */
export function runHook(agentName: string | undefined): void {
  const folder = process.env.TMUX && process.env.TMUX_PANE ? stateFolder(resolveSocket({})) : null;
  try {
    // Read even outside tmux, or the agent would write to a closed pipe.
    const input = readInput();
    if (folder) postPayload(folder, input, agentName);
  } catch (error) {
    if (folder) logFailure(folder, messageOf(error));
  }
}

function postPayload(folder: string, input: Buffer, agentName: string | undefined): void {
  // Asynchronous hooks finish in any order, but they start in the order of their events.
  const ts = Math.round(Date.now() - process.uptime() * 1000);
  const id = newCallId(ts);
  const caller = identifyCaller(process.env, agentName);
  const report = caller && readPayload(parsePayload(input), hookMode(process.env), id);
  const digest = hashText(input.toString('latin1', 0, DIGEST_BYTES) + input.length);
  const call = report && applyMutes({ id, ts, digest, ...caller, ...report }, readMutes(folder));
  if (!call) return;

  postCall(inboxFolder(folder), call);
  const dropped = trimInbox(inboxFolder(folder));
  if (dropped > 0) {
    logFailure(folder, `The inbox is full, so ${dropped} of its calls were dropped. Run "panelog start".`);
  }
}

function readInput(): Buffer {
  if (fstatSync(0).isCharacterDevice()) return Buffer.alloc(0);
  // The system provides only the pages that get written to.
  const buffer = Buffer.allocUnsafe(MAX_PAYLOAD_BYTES + 1);
  let length = 0;
  while (length < buffer.length) {
    const count = readSync(0, buffer, length, buffer.length - length, null);
    if (count === 0) return buffer.subarray(0, length);
    length += count;
  }
  throw new Error('The payload is larger than 32 MiB.');
}

function parsePayload(input: Buffer): Payload {
  try {
    return Object(JSON.parse(new TextDecoder().decode(input)));
  } catch {
    // The parser's own message would quote the payload.
    throw new Error(`The payload (${input.length} bytes) is not JSON.`);
  }
}

function logFailure(folder: string, message: string): void {
  new CappedLog(join(folder, 'hook.log')).write(message);
}
