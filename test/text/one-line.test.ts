import { expect, test } from 'vitest';
import { asOneLine } from '../../src/text/shell-quote.ts';
import { sandbox } from '../support/sandbox.ts';

test.each(['sh', 'bash', 'zsh', 'fish'])('%s does with the one line what it does with the several', async (shell) => {
  const lines = [
    String.raw`printf '%s|' "it's" 'a\\b' '(hi!)' \ `.trimEnd(),
    '  "$HOME" # a ) and a "',
    '',
    "echo 'x",
    "\ty'",
  ];
  const box = sandbox();
  const run = async (script) => (await box.run(shell, ['-c', script])).stdout;
  expect(asOneLine(lines)).not.toContain('\n');
  expect(await run(asOneLine(lines))).toBe(await run(lines.join('\n')));
});
