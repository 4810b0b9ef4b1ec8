import { appendFile, mkdir, readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import type { ShellName } from '../protocol/types.ts';
import { installLauncher } from '../state/launcher.ts';
import { rcFile, shellInitLine } from '../state/shell-init-line.ts';
import { confirm, isInteractive, print } from './output.ts';

const LOADS_IT = /^[^#\n]*(?:panelog|cli\.js)\b.* shell-init /m;
/** A login shell reads the first of these that exists, and no other. */
const BASH_PROFILES = ['.bash_profile', '.bash_login', '.profile'];

/** Shows the line and adds it to the shell's rc file. Appending keeps the file's mode, and any link to it. */
export async function installShellInit(shell: ShellName): Promise<void> {
  const file = rcFile(shell);
  const text = (await readIfThere(file)) ?? '';
  await installLauncher();
  if (LOADS_IT.test(text)) {
    print(`${file} loads shell-init already.`);
    return;
  }

  const line = shellInitLine(shell);
  print(`This line goes at the end of ${file}:\n\n  ${line}\n`);
  if (isInteractive() && !(await confirm('Add it?'))) {
    print('Nothing was changed.');
    return;
  }
  await mkdir(dirname(file), { recursive: true });
  await appendFile(file, `${text === '' || text.endsWith('\n') ? '' : '\n'}${line}\n`);
  print('Added. New shells have it. In one that is open, enter the line once.');
  if (shell === 'bash') await warnOfLoginShell();
}

async function warnOfLoginShell(): Promise<void> {
  const paths = BASH_PROFILES.map((name) => join(homedir(), name));
  const texts = await Promise.all(paths.map(readIfThere));
  const index = Math.max(
    0,
    texts.findIndex((text) => text !== null),
  );
  if (!texts[index]?.includes('bashrc')) {
    print(`tmux starts bash as a login shell, which reads only ${paths[index]}. Add this there: . ~/.bashrc`);
  }
}

function readIfThere(path: string): Promise<string | null> {
  return readFile(path, 'utf8').catch((error: NodeJS.ErrnoException) => {
    if (error.code === 'ENOENT') return null;
    throw new Error(`Could not read ${path}: ${error.message}`);
  });
}
