import { basename, join, resolve } from 'node:path';
import { pidsOf } from '../../process/proc-stat.ts';
import type { AgentProcess, Binding, Evidence } from '../agent.ts';
import { isTitle } from '../binding/fit.ts';
import { inferBinding } from '../binding/infer.ts';
import { spellingsOf } from '../directories.ts';
import { isSafeId } from '../ids.ts';
import { argumentAfter } from '../program.ts';
import { namesIn, statOf } from '../store/files.ts';
import { pace } from '../store/pace.ts';
import { describeSessions, eventsPath, listCopilot, sessionFolders } from './store.ts';

const CLOCK_SLACK_MS = 2000;
const TITLE_SUFFIX = /(^| - )GitHub Copilot$/;

export async function bindCopilot(evidence: Evidence): Promise<Binding | null> {
  const { process, title } = evidence;
  const [only, ...others] = await lockedBy(process);
  if (only && others.length === 0) return { agent: 'copilot', id: basename(only), path: eventsPath(only) };

  // With several sessions open in its sidebar, it holds a lock on each.
  const cwd = resolve(evidence.cwd, argumentAfter(process.args, '-C') ?? '.');
  const conversations = await (only
    ? describeSessions([only, ...others], null)
    : listCopilot(spellingsOf(cwd), process.env));
  const name = title.replace(TITLE_SUFFIX, '');
  // The session in view has no prompt yet.
  if (title !== '' && name === '') return null;
  const resumed = evidence.current ? undefined : argumentAfter(process.args, '--resume', '-r', '--session-id');
  const titled = conversations.filter((conversation) => isTitle(name, conversation.title));
  const named = titled.length > 0 ? titled : conversations.filter(({ id }) => id === resumed);
  return inferBinding(evidence, named.length > 0 ? named : conversations, named);
}

/** The folders of the sessions that a run has open. A lock outlives a process that was killed, and pids come round. */
async function lockedBy({ pids, env, startedAt }: AgentProcess): Promise<string[]> {
  const locks = pids.flatMap(pidsOf).map((pid) => `inuse.${pid}.lock`);
  const folders: string[] = [];
  for (const folder of sessionFolders(env)) {
    await pace();
    const lock = namesIn(folder).find((name) => locks.includes(name));
    const lockedAt = lock ? (statOf(join(folder, lock))?.mtimeMs ?? 0) : 0;
    if (lock && lockedAt >= startedAt - CLOCK_SLACK_MS && isSafeId(basename(folder))) folders.push(folder);
  }
  return folders;
}
