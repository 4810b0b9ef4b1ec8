import { basename, resolve } from 'node:path';
import { lettersOf } from '../../screen/agent/wording.ts';
import { shellWords } from '../../text/shell-quote.ts';
import type { Binding, Environment, Evidence, Launch } from '../agent.ts';
import { isTitle } from '../binding/fit.ts';
import { inferBinding } from '../binding/infer.ts';
import { spellingsOf } from '../directories.ts';
import { argumentAfter } from '../program.ts';
import { listPi, type PiSession } from './store.ts';

const TITLE_PREFIX = 'π - ';
const FOLDER_FLAGS = { '--session-dir': 'PI_CODING_AGENT_SESSION_DIR', '--agent-dir': 'PI_CODING_AGENT_DIR' };
/** Fewer could be anywhere on a screen by chance. */
const TELLING_LETTERS = 20;

/** pi keeps no status file, holds no file open and overwrites its command line, so there is only the pane to go by. */
export async function bindPi(evidence: Evidence): Promise<Binding | null> {
  const { process, cwd, title, taken } = evidence;
  const sessions = await listPi(spellingsOf(cwd), { ...process.env, ...flaggedFolders(evidence) });
  // The title is `π - NAME - DIRECTORY` for a session that has a name.
  const name = title.startsWith(TITLE_PREFIX) ? title.slice(TITLE_PREFIX.length, -` - ${basename(cwd)}`.length) : '';
  const named = sessions.filter((session) => isTitle(name, session.title));
  if (named.length > 0) return inferBinding(evidence, named, named);

  // A resumed session is drawn again, but not written to. One that is in use and ends alike explains the screen better.
  const drawn = sessions.filter((session) => !taken.has(session.id) && showsEndOf(session, evidence));
  const isResumed = drawn.every(({ last_used }) => last_used < process.startedAt);
  return inferBinding(evidence, sessions, isResumed ? drawn : []);
}

/** The variables that its flags override. */
export function flaggedFolders({ process, command = '', cwd }: Launch): Environment {
  const words = shellWords(command);
  const start = words.findIndex((word) => /(?:^|\/)pi(?:-coding-agent)?(?:@|$)/.test(word));
  const args = start < 0 ? process.args : words.slice(start + 1);
  return Object.fromEntries(
    Object.entries(FOLDER_FLAGS).flatMap(([flag, variable]) => {
      const folder = argumentAfter(args, flag)?.replace(/^\$(?:HOME|\{HOME\})(?=\/|$)/, '~');
      return folder ? [[variable, folder.startsWith('~') ? folder : resolve(cwd, folder)]] : [];
    }),
  );
}

function showsEndOf({ lastWords }: PiSession, { rows, prompts }: Evidence): boolean {
  if (lastWords.length >= TELLING_LETTERS) return lettersOf(rows.join('')).includes(lastWords);
  return lastWords !== '' && prompts.length > 0 && rows.some((row) => lettersOf(row) === lastWords);
}
