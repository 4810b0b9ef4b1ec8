import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { execa } from 'execa';
import * as v from 'valibot';
import type { ConversationListing } from '../../agents/conversations.ts';
import { isSafeId } from '../../agents/ids.ts';
import { AGENT_NAMES } from '../../agents/registry.ts';
import { MiB, parseObject } from '../../agents/store/files.ts';
import { titleFrom } from '../../agents/store/transcript-ends.ts';
import { DIST } from '../../state/install-paths.ts';
import { oneLine } from '../../text/text.ts';
import { ANSWER_MARK, REQUEST_GLOBAL, type RemoteRequest } from './protocol.ts';

const TIMEOUT_SECONDS = 120;
const START_RETRIES = 10;
const RETRY_MS = 500;
const LATEST_DATE = 8.64e15;
/** How Docker, Podman and ssh say that nothing runs at the other end. */
const STOPPED = /is not running|is stopped|on running containers|container state improper|connection refused/i;

const agentName = v.picklist(AGENT_NAMES);
const listingSchema = v.object({
  conversations: v.array(
    v.object({
      agent: agentName,
      id: v.custom<string>(isSafeId, 'The id is not safe on a command line'),
      last_used: v.pipe(v.number(), v.minValue(0), v.maxValue(LATEST_DATE)),
      title: v.pipe(
        v.string(),
        v.transform((title) => titleFrom(title)),
      ),
    }),
  ),
  left_out: v.array(v.object({ agent: agentName, reason: v.string(), file: v.optional(v.string()) })),
});

interface Remote {
  /** A shell command that runs its arguments elsewhere and passes standard input on. */
  exec: string;
  /** A shell command that starts that place. */
  start?: string;
  report(message: string): void;
}

/** Lists conversations where only another command can reach them, by piping the same readers to its `node`. */
export async function listRemotely(
  request: RemoteRequest,
  { exec, start, report }: Remote,
): Promise<ConversationListing> {
  const script = await readFile(join(DIST, 'list-conversations.cjs'), 'utf8');
  const input = `globalThis.${REQUEST_GLOBAL} = ${JSON.stringify(request)};\n${script}`;
  const read = () => runShell(`${exec} node -`, input);

  let outcome = await read();
  if (start && isStopped(outcome)) {
    const started = await runShell(start, '');
    if (started.failure) throw new Error(`"${start}" failed: ${started.failure}`);
    report(`It was stopped. "${start}" started it, and it was left running.`);
    outcome = await read();
    for (let retry = 0; retry < START_RETRIES && isStopped(outcome); retry++) {
      outcome = await delay(RETRY_MS).then(read);
    }
  }

  if (isStopped(outcome)) {
    const advice = start ? '' : " Start it, or pass --start 'docker start NAME'.";
    throw new Error(`The container or host is stopped: ${outcome.failure}${advice}`);
  }
  if (outcome.failure) throw new Error(`"${exec} node -" failed: ${outcome.failure}`);
  return parseAnswer(outcome.stdout, exec);
}

interface Outcome {
  stdout: string;
  failure?: string;
}

async function runShell(command: string, input: string): Promise<Outcome> {
  const options = { input, timeout: TIMEOUT_SECONDS * 1000, maxBuffer: 64 * MiB, reject: false };
  const { stdout, stderr, failed, timedOut, exitCode } = await execa('sh', ['-c', command], options);
  if (timedOut) return { stdout, failure: `no answer in ${TIMEOUT_SECONDS} seconds.` };
  if (!failed) return { stdout };
  return {
    stdout,
    failure: `${oneLine((stderr || stdout).slice(-400)).replace(/\.$/, '') || `exit code ${exitCode}`}.`,
  };
}

function isStopped({ failure }: Outcome): boolean {
  return STOPPED.test(failure ?? '');
}

function parseAnswer(stdout: string, exec: string): ConversationListing {
  const line = stdout.split('\n').findLast((candidate) => candidate.startsWith(ANSWER_MARK));
  if (!line) throw new Error(`"${exec}" gave no list. It must pass standard input on, as "docker exec -i" does.`);
  const answer = v.safeParse(listingSchema, parseObject(line.slice(ANSWER_MARK.length)));
  if (answer.success) return answer.output;
  const [issue] = answer.issues;
  throw new Error(
    `"${exec}" gave a list of the wrong shape: ${v.getDotPath(issue) ?? 'answer'}: ${oneLine(issue.message)}.`,
  );
}
