import { readFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { SHELL_NAMES, type ShellName } from '../../protocol/types.ts';
import { ROOT } from '../../state/install-paths.ts';
import { shellReportsFolder, shellReportsPath, stateFolder } from '../../state/paths.ts';
import { quoteFor } from '../../state/shell-init-line.ts';
import { makePrivateFolder } from '../../state/state-file.ts';
import { expandFormat } from '../../tmux/query.ts';
import { parsePrivacySwitch } from '../../tmux/settings.ts';
import { ShellReportFile } from '../../watch/shell-report-file.ts';
import { defineCommand, UsageError } from '../command.ts';
import { didYouMean } from '../did-you-mean.ts';
import { installShellInit } from '../install-shell-init.ts';
import { printExact } from '../output.ts';

export default defineCommand({
  usage: '[SHELL]',
  details:
    'SHELL is bash, zsh or fish; with --install it defaults to $SHELL. The code starts no program at a prompt, and does nothing outside tmux.',
  options: { install: { type: 'boolean', help: "Show the line that loads it, and add that to the shell's rc file" } },
  examples: [
    'panelog shell-init --install',
    'eval "$(panelog shell-init bash)"    # in ~/.bashrc',
    'eval "$(panelog shell-init zsh)"     # in ~/.zshrc',
    'panelog shell-init fish | source     # in ~/.config/fish/config.fish',
  ],
  async run({ socket, options, args: [name] }) {
    const shell = shellNamed(name ?? (options.install ? basename(process.env.SHELL ?? '') : ''));
    if (options.install) return installShellInit(shell);

    const folder = shellReportsFolder(stateFolder(socket));
    if (process.env.TMUX) await makePrivateFolder(folder);
    if (process.env.TMUX && process.env.TMUX_PANE) await hideIfAsked(socket, process.env.TMUX_PANE);
    const assignment = `${shell === 'fish' ? 'set -g _panelog_folder ' : '_panelog_folder='}${quoteFor(shell, folder)}`;
    printExact(`${assignment}\n${await readFile(join(ROOT, `scripts/shell/panelog.${shell}`), 'utf8')}`);
  },
});

function shellNamed(name: string): ShellName {
  const shell = SHELL_NAMES.find((known) => known === name.toLowerCase());
  if (shell) return shell;
  if (name === '') throw new UsageError('Missing SHELL: bash, zsh or fish.');
  const hint = didYouMean(name.toLowerCase(), [...SHELL_NAMES]);
  throw new UsageError(`SHELL must be bash, zsh or fish, not "${name}".${hint}`);
}

/** The daemon does this too, but it may not be running, or may not have seen the pane yet. */
async function hideIfAsked(socket: string, pane: string): Promise<void> {
  const answer = await expandFormat(socket, '#{pid} #{@panelog-watch}', pane).catch(() => '');
  const [, serverPid, watch = ''] = /^(\d+) (.*)/s.exec(answer) ?? [];
  if (serverPid && parsePrivacySwitch(watch) !== 'on') {
    new ShellReportFile(shellReportsPath(stateFolder(socket), Number(serverPid), pane)).hide();
  }
}
