import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { delimiter, dirname, isAbsolute, join } from 'node:path';
import { writeFile } from 'atomically';
import { shellQuote, shellWords } from '../text/shell-quote.ts';
import { attempt } from '../util/attempt.ts';
import { ROOT } from './install-paths.ts';
import { launcherPath } from './paths.ts';
import { makePrivateFolder } from './state-file.ts';

/** fnm makes these links for one shell, and points them at whichever Node that shell asks for next. */
const TEMPORARY_LINKS = /\/fnm_multishells\//;

/**
 * Points the launcher at this panelog, and gives its path. Other programs' settings name it in place of Node and of
 * panelog's own folder, which upgrades move.
 */
export async function installLauncher(): Promise<string> {
  const path = launcherPath();
  const body = await readFile(join(ROOT, 'scripts/launcher'), 'utf8');
  const script = `#!/bin/sh\nroot=${shellQuote(ROOT)}\nnode=${shellQuote(lastingNode())}\n${body}`;
  if (script !== (await readFile(path, 'utf8').catch(() => null))) {
    await makePrivateFolder(dirname(path));
    await writeFile(path, script, { mode: 0o700 });
  }
  return path;
}

/** The panelog that a launcher runs. Null when the file is no launcher. */
export function launcherTarget(path: string): string | null {
  const root = /^#!\/bin\/sh\nroot=(.*)\nnode=/.exec(readFileSync(path, 'utf8'))?.[1];
  return root ? join(shellWords(root).join(), 'scripts/panelog') : null;
}

/** This Node, by its link on PATH if it has one: Homebrew's real path has the version in it. */
export function lastingNode(): string {
  // An upgrade has removed it since this process began.
  if (!existsSync(process.execPath)) return 'node';
  const links = (process.env.PATH ?? '')
    .split(delimiter)
    .map((folder) => join(folder, 'node'))
    .filter((path) => isAbsolute(path) && path !== process.execPath && !TEMPORARY_LINKS.test(path));
  return links.find((path) => attempt(() => realpathSync(path)) === process.execPath) ?? process.execPath;
}
