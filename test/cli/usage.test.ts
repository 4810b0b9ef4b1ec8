import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { CATALOGUE } from '../../src/cli/catalogue.ts';
import { commandHelp } from '../../src/cli/help.ts';
import { ROOT, Sandbox } from '../support/sandbox.ts';

const box = new Sandbox();
afterAll(() => box.close());

test('the catalogue lists every command', () => {
  const files = readdirSync(join(ROOT, 'src/cli/commands')).map((name) => name.replace('.ts', ''));
  expect(Object.keys(CATALOGUE).sort()).toEqual(files.sort());
});

test.for(Object.keys(CATALOGUE))('%s has help with an example', async (name) => {
  const { default: command } = await import(`../../src/cli/commands/${name}.ts`);
  expect(commandHelp(name, command)).toMatch(new RegExp(`Examples?:\\n.*panelog .*${name}`, 's'));
});

test.concurrent.for([
  [['log', '--help'], 0, 'Usage: panelog log [PANE]'],
  [['--help'], 0, 'conversations'],
  [['serach'], 2, 'Did you mean "search"?'],
  [['log', '--folow'], 2, 'Did you mean "--follow"?'],
  [['shell-init', 'zhs'], 2, 'Did you mean "zsh"?'],
  [['shell-init'], 2, 'Missing SHELL'],
  [['stop', 'now'], 2, 'Unexpected argument "now"'],
  [['start'], 1, 'No tmux server is running'],
  [['doctor'], 1, 'Start tmux'],
  [['stop'], 0, 'Not running'],
])('panelog %j exits with %d', async ([args, exitCode, text], { expect }) => {
  expect(await box.panelog(args, { all: true })).toMatchObject({ exitCode, all: expect.stringContaining(text) });
});
