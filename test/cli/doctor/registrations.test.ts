import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { agentNamed } from '../../../src/agents/registry.ts';
import { registeredCommands } from '../../../src/cli/doctor/registered-commands.ts';
import { hookCommand } from '../../../src/hooks/registration.ts';
import { HOOK } from '../../support/hook.ts';
import { sandbox } from '../../support/sandbox.ts';

const AWKWARD = `/it's "my" $state/bin/panelog`;
const RELEASED = ['/opt/homebrew/Cellar/node/22.1.0/bin/node', '/plugins/log/dist/hook.cjs'];

const hookSettings = (agent, program) => agentNamed(agent).hook.settings(hookCommand(agent, program), '*');

test.each([
  ['settings.json', hookSettings('gemini', RELEASED), [RELEASED]],
  ['settings.json', hookSettings('qwen', [AWKWARD, 'hook']), [[AWKWARD]]],
  ['config.toml', `model = "x"\r\n\r\n${hookSettings('kimi', [AWKWARD, 'hook'])}`, [[AWKWARD]]],
  ['config.toml', `[mcp_servers.log]\ncommand = '/a b/panelog' # ours\nargs = [\n  "mcp",\n]\n`, [['/a b/panelog']]],
  ['.claude.json', '{"mcpServers":{"log":{"command":"/a b/panelog","args":["-L","w","mcp"]}}}', [['/a b/panelog']]],
  ['opencode.jsonc', '{// ours\n"mcp":{"log":{"command":["/a/panelog","mcp"],}}}', [['/a/panelog']]],
  ['.zshrc', `[ -n "$TMUX" ] && eval "$('/a b/panelog' shell-init zsh)"\r\n`, [['/a b/panelog']]],
  ['config.fish', '~/bin/panelog shell-init fish | source', [['~/bin/panelog']]],
  ['.bashrc', '# eval "$(/old/panelog shell-init bash)"\ncd /src/panelog', []],
  [
    '.claude.json',
    '{"projects":{"/src/panelog":{"mcpServers":{"x":{"command":"/x/dist/cli.js","args":["mcp"]}}}}}',
    [],
  ],
  ['settings.json', '{"hooks": [null, {"command": 3}, ', []],
])('the commands in %s: %j', (name, text, expected) => {
  expect(registeredCommands(name, text)).toEqual(expected);
});

test('doctor notices a registered path that is gone, or will be', async () => {
  const box = sandbox();
  const write = (name, text) => {
    mkdirSync(dirname(join(box.home, name)), { recursive: true });
    writeFileSync(join(box.home, name), text);
  };
  const findings = async () =>
    JSON.parse((await box.panelog(['doctor', '--json'])).stdout).findings.filter(({ check }) => check === 'registered');
  write('.claude/settings.json', `\ufeff${(await box.panelog(['hook', 'settings'])).stdout}`);
  write('.gemini/settings.json', hookSettings('gemini', [RELEASED[0], HOOK]));
  write('.qwen/settings.json', hookSettings('qwen', [process.execPath, HOOK]));
  expect(await findings()).toMatchObject([
    { status: 'ok', detail: expect.stringContaining('.claude/settings.json') },
    { status: 'problem', detail: expect.stringContaining(`${RELEASED[0]}, which is gone`) },
    { status: 'warning', detail: expect.stringContaining('an upgrade may remove') },
  ]);

  const launcher = join(box.home, '.local/state/panelog/bin/panelog');
  writeFileSync(launcher, readFileSync(launcher, 'utf8').replace(/^root=.*/m, "root='/moved away'"));
  const mended = { status: 'problem', fix: 'Run: panelog start' };
  expect((await findings())[0]).toMatchObject({ ...mended, detail: expect.stringContaining('/moved away/') });
  rmSync(launcher);
  expect((await findings())[0]).toMatchObject({ ...mended, detail: expect.stringContaining(launcher) });
});
