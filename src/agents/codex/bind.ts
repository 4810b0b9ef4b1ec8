import { basename, resolve } from 'node:path';
import { processes } from '../../process/system.ts';
import type { Binding, Evidence, StoredConversation } from '../agent.ts';
import { isTitle } from '../binding/fit.ts';
import { bindingOf, inferBinding } from '../binding/infer.ts';
import { spellingsOf } from '../directories.ts';
import { argumentAfter } from '../program.ts';
import { statOf } from '../store/files.ts';
import { type Rollout, rolloutsAmong, rolloutsIn } from './rollouts.ts';
import { codexRoot, describeThreads, threadNames } from './store.ts';

/** Finding the rollouts that are in use takes a `stat` each, so only the newest are looked at. */
const RECENT_ROLLOUTS = 100;
/** With `thread-id` in `tui.terminal_title`, the title has this much of the id. */
const ID_IN_TITLE = /[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{5}/;

export async function bindCodex(evidence: Evidence): Promise<Binding | null> {
  const { process, title } = evidence;
  const root = codexRoot(process.env);
  const held = await describeThreads(root, await openRollouts(process.pids), null);
  if (held.length > 0) return chooseHeld(evidence, held);

  const rollouts = rolloutsIn(root);
  const idPrefix = ID_IN_TITLE.exec(title)?.[0];
  if (idPrefix) {
    const matches = rollouts.filter(({ thread }) => thread.startsWith(idPrefix));
    const [only, ...others] = await describeThreads(root, matches, null);
    return only && others.length === 0 ? bindingOf(only) : null;
  }

  // Hooks are no evidence here: the shared server gives them all the pane that started it.
  const names = await threadNames(root);
  const shown = nameIn(title);
  const isNamed = (id: string) => isTitle(shown, names.get(id) ?? '');
  const cwd = resolve(evidence.cwd, argumentAfter(process.args, '-C', '--cd') ?? '.');
  const resumed = argumentAfter(process.args, 'resume');
  const recent = rollouts
    .slice(-RECENT_ROLLOUTS)
    .filter(({ path }) => (statOf(path)?.mtimeMs ?? 0) >= process.startedAt);
  const likely = new Set([resumed, evidence.current, ...recent.map(({ thread }) => thread)]);
  const candidates = rollouts.filter(({ thread }) => likely.has(thread) || isNamed(thread));
  const found = await describeThreads(root, candidates, null);
  const conversations = found.filter(({ id, directory }) => spellingsOf(cwd).includes(directory) || id === resumed);
  const named = conversations.filter(({ id }) => isNamed(id));
  // A pane with no name in its title is in a conversation that has none yet.
  const unnamed = conversations.filter(({ id }) => !names.has(id) || title !== basename(cwd));
  return inferBinding(evidence, named.length > 0 ? named : unnamed, named);
}

/** Without the shared server, Codex holds its rollout open, along with those it has left through /new. */
async function openRollouts(pids: number[]): Promise<Rollout[]> {
  const filesOf = async (pid: number) =>
    (await processes.argv(pid)).includes('app-server') ? [] : processes.openFiles(pid);
  return rolloutsAmong((await Promise.all(pids.map(filesOf))).flat());
}

function chooseHeld({ title, hook }: Evidence, held: StoredConversation[]): Binding | null {
  const named = held.filter((conversation) => isTitle(nameIn(title), conversation.title));
  const announced = held.find(({ id }) => id === hook?.id);
  const latest = (named.length > 0 ? named : held).toSorted((left, right) => right.last_used - left.last_used)[0];
  const chosen = named.length === 0 && announced ? announced : latest;
  return chosen ? bindingOf(chosen) : null;
}

/** The title is `NAME | DIRECTORY`, perhaps after a spinner or `Action Required |`. */
function nameIn(title: string): string {
  return title.replace(/^.*Action Required \| /, '').replace(/(^| \| )[^|]*$/, '');
}
