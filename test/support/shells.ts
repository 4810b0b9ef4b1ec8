import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CLI } from './sandbox.ts';

export const SHELLS = ['bash', 'zsh', 'fish'];

/** The rc line that loads the integration. */
export function initLine(shell) {
  const command = `'${process.execPath}' '${CLI}' shell-init ${shell}`;
  return shell === 'fish' ? `${command} | source` : `eval "$(${command})"`;
}

/** A command that starts a shell with these rc lines alone, and a history of its own. `PANELOG_TEST_BASH` names another bash. */
export function shellCommand(box, shell, rc) {
  const folder = mkdtempSync(join(box.folder, `${shell}-`));
  // With this folder there, fish does not set about reading every manual page.
  mkdirSync(join(folder, 'fish/generated_completions'), { recursive: true });
  const file = join(folder, { bash: 'rc', zsh: '.zshrc', fish: 'fish/config.fish' }[shell]);
  writeFileSync(file, `${shell === 'fish' ? 'set fish_greeting\n' : ''}${rc}\n`);
  return {
    bash: `env HISTFILE=/dev/null ${process.env.PANELOG_TEST_BASH ?? 'bash'} --noprofile --rcfile ${file}`,
    zsh: `env ZDOTDIR=${folder} zsh -d`,
    fish: `env XDG_CONFIG_HOME=${folder} XDG_DATA_HOME=${folder} fish`,
  }[shell];
}
