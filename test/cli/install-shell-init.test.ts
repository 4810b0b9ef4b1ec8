import { expect, test } from 'vitest';
import { breakAfter, loadsShellInit } from '../../src/cli/install-shell-init.ts';

test.for([
  ['eval "$(panelog shell-init bash)"', true],
  ['alias a=b\r\n\teval "$(panelog\tshell-init  BASH)" # for exit codes\r\n', true],
  // biome-ignore lint/suspicious/noTemplateCurlyInString: it is the shell's
  ['(( ${#TMUX} )) && eval "$(node /opt/p/dist/cli.js \\\n  shell-init "bash")"', true],
  ['\ufeff# eval "$(panelog shell-init bash)"', false],
  ['true # eval "$(panelog shell-init bash)"\r\n', false],
  ["alias init='panelog shell-init bash'", false],
  ['eval "$(panelog shell-init zsh)"', false],
  ['eval "$(other shell-init bash)"', false],
])('%j loads it for bash: %s', ([text, loads]) => {
  expect(loadsShellInit(text, 'bash')).toBe(loads);
});

test.for([
  ['', ''],
  ['true\n', ''],
  ['true', '\n'],
  ['export A=1 \\\n', '\n'],
  ['export A=1 \\', '\n\n'],
])('a line stands alone after %j and %j', ([text, between]) => {
  expect(breakAfter(text)).toBe(between);
});
