import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { ROOT } from '../../state/install-paths.ts';
import { shellReportsFolder, stateFolder } from '../../state/paths.ts';
import { makePrivateFolder } from '../../state/state-file.ts';
import { shellQuote } from '../../text/shell-quote.ts';
import { defineCommand, UsageError } from '../command.ts';
import { didYouMean } from '../did-you-mean.ts';
import { printExact } from '../output.ts';

const SHELLS = ['bash', 'zsh', 'fish'];

export default defineCommand({
  usage: 'SHELL',
  details: 'SHELL is bash, zsh or fish. The code starts no program at a prompt, and does nothing outside tmux.',
  examples: [
    'eval "$(panelog shell-init bash)"    # in ~/.bashrc',
    'eval "$(panelog shell-init zsh)"     # in ~/.zshrc',
    'panelog shell-init fish | source     # in ~/.config/fish/config.fish',
  ],
  async run({ socket, args: [name = ''] }) {
    const shell = name.toLowerCase();
    if (!SHELLS.includes(shell)) {
      throw new UsageError(`SHELL must be bash, zsh or fish, not "${name}".${didYouMean(shell, SHELLS)}`);
    }

    const folder = shellReportsFolder(stateFolder(socket));
    if (process.env.TMUX) await makePrivateFolder(folder);
    const assignment =
      shell === 'fish' ? `set -g _panelog_folder ${fishQuote(folder)}` : `_panelog_folder=${shellQuote(folder)}`;
    printExact(`${assignment}\n${await readFile(join(ROOT, `scripts/shell/panelog.${shell}`), 'utf8')}`);
  },
});

function fishQuote(text: string): string {
  return `'${text.replace(/['\\]/g, '\\$&')}'`;
}
