import { homedir } from 'node:os';
import { join } from 'node:path';
import type { ShellName } from '../protocol/types.ts';
import { shellQuote } from '../text/shell-quote.ts';
import { launcherPath } from './paths.ts';

/** The line that loads the shell integration. It names the launcher, which outlasts upgrades, and costs nothing outside tmux. */
export function shellInitLine(shell: ShellName): string {
  const command = `${quoteFor(shell, launcherPath())} shell-init ${shell}`;
  if (shell === 'fish') return `status is-interactive; and set -q TMUX; and ${command} | source`;
  return `[ -z "\${TMUX-}" ] || eval "$(${command})"`;
}

/** The file that a shell reads whenever it is interactive. */
export function rcFile(shell: ShellName, env: NodeJS.ProcessEnv = process.env): string {
  if (shell === 'bash') return join(homedir(), '.bashrc');
  if (shell === 'zsh') return join(env.ZDOTDIR || homedir(), '.zshrc');
  return join(env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'fish/config.fish');
}

export function quoteFor(shell: ShellName, word: string): string {
  const quoted = shellQuote(word);
  return shell === 'fish' && quoted !== word ? `'${word.replace(/['\\]/g, '\\$&')}'` : quoted;
}
