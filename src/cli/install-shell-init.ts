import { appendFile, mkdir, readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { messageOf } from '../protocol/refusal.ts';
import type { ShellName } from '../protocol/types.ts';
import { installLauncher } from '../state/launcher.ts';
import { rcFile, shellInitLine } from '../state/shell-init-line.ts';
import { confirm, isInteractive, print } from './output.ts';

/** A login shell reads the first of these that exists, and no other. */
const BASH_PROFILES = ['.bash_profile', '.bash_login', '.profile'];

/** Shows the line and adds it to the shell's rc file. */
export async function installShellInit(shell: ShellName): Promise<void> {
  const file = rcFile(shell);
  const text = (await readIfThere(file)) ?? '';
  if (text.includes('\0')) throw new Error(`${shell} cannot read ${file}, which has NUL bytes. Save it as UTF-8.`);
  await installLauncher();

  const line = shellInitLine(shell);
  if (loadsShellInit(text, shell)) {
    print(`${file} loads shell-init already. In a shell that was opened before that, enter:\n\n  ${line}\n`);
  } else {
    print(`This line goes at the end of ${file}:\n\n  ${line}\n`);
    if (isInteractive() && !(await confirm('Add it?'))) return print('Nothing was changed.');
    await append(file, `${breakAfter(text)}${line}\n`);
    print('Added. New shells have it. In one that is open, enter the line once.');
  }
  if (shell === 'bash') await warnOfLoginShell();
}

export function loadsShellInit(text: string, shell: ShellName): boolean {
  const loads = new RegExp(`\\sshell-init\\s+["']?${shell}\\b`, 'i');
  return codeIn(text).some((line) => loads.test(line) && /panelog|cli\.js/i.test(line) && !/^\s*alias /.test(line));
}

/** What puts the next line on its own. After a backslash, a single newline would join it to the last command. */
export function breakAfter(text: string): string {
  const missing = text === '' || text.endsWith('\n') ? '' : '\n';
  return `${text}${missing}`.endsWith('\\\n') ? `${missing}\n` : missing;
}

/** The lines of a shell's file, without their comments. */
function codeIn(text: string): string[] {
  return text
    .replaceAll('\\\n', '')
    .split('\n')
    .map((line) => line.replace(/(?:^|\s)#.*/s, ''));
}

/** Appending keeps the file's mode, and any link to it. */
async function append(file: string, text: string): Promise<void> {
  try {
    await mkdir(dirname(file), { recursive: true });
    await appendFile(file, text);
  } catch (error) {
    throw new Error(`Could not write ${file}, so add the line yourself: ${messageOf(error)}`);
  }
}

async function warnOfLoginShell(): Promise<void> {
  const paths = BASH_PROFILES.map((name) => join(homedir(), name));
  const texts = await Promise.all(paths.map(readIfThere));
  const index = Math.max(
    0,
    texts.findIndex((text) => text !== null),
  );
  const profile = texts[index] ?? '';
  if (!codeIn(profile).some((line) => line.includes('bashrc')) && !loadsShellInit(profile, 'bash')) {
    print(`tmux starts bash as a login shell, which reads only ${paths[index]}. Add this there: . ~/.bashrc`);
  }
}

function readIfThere(path: string): Promise<string | null> {
  return readFile(path, 'utf8').catch((error: NodeJS.ErrnoException) => {
    if (error.code === 'ENOENT') return null;
    throw new Error(`Could not read ${path}: ${error.message}`);
  });
}
