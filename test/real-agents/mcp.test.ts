import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { AGENT_NAMES } from '../../src/agents/registry.ts';
import { shellQuote } from '../../src/text/shell-quote.ts';
import { putPanelogIn, shellBlocks } from '../support/doc-blocks.ts';
import { shellPane } from '../support/scripted-shells.ts';
import { rigFor } from './rig.ts';

const SET_UP_LINES = shellBlocks('scripting.md', 'Let an agent read your panes').join('').split('\n');
const FAILING = "until [ -e ~/gate ]; do sleep 0.1; done; sh -c 'echo AssertionError: $((6 * 7)) pelicans; exit 3'";

const scenario = {
  turns: [
    { prompt: 'Say hello', steps: [{ text: 'Hello there.' }] },
    {
      prompt: 'Why do the tests fail',
      steps: [
        { mcp: { tool: 'list_panes', input: {} } },
        { mcp: { tool: 'wait', input: { pane: 'tests' } } },
        { mcp: { tool: 'read_output', input: { pane: 'tests' } } },
        { text: 'They count the pelicans wrongly.' },
      ],
    },
  ],
};

/** A rig in which the agent's line from the docs has been run. */
async function registered(agent) {
  const rig = await rigFor(agent, scenario);
  putPanelogIn(join(rig.box.folder, 'bin'));
  mkdirSync(join(rig.box.home, '.kimi-code'), { recursive: true });
  await rig.box.run('sh', ['-c', SET_UP_LINES.find((line) => line.split(/\W/).includes(agent))], {
    cwd: rig.project,
    stdin: 'ignore',
  });
  return rig;
}

test.for(['claude', 'codex'])('%s waits for the pane beside it, and reads its failure', async (agent) => {
  const rig = await registered(agent);
  const { box, model } = rig;
  const pane = await rig.launch({ args: agent === 'claude' ? ['--allowedTools', 'mcp__panelog'] : [] });
  const tests = await shellPane(box);
  await box.tmux('rename-window', '-t', tests, 'tests');
  await box.type(tests, FAILING);
  const results = () => model.heard.filter(({ role }) => role === 'tool').map(({ text }) => text);

  await rig.submit(pane, scenario.turns[1].prompt);
  await expect.poll(results).toHaveLength(1);
  const turn = box.panelog(['wait', pane, '--json']);
  await box.run('touch', ['gate']);
  await expect.poll(results).toHaveLength(3);
  const [listed, waited, read] = results();
  expect(listed).toContain(`${pane} (your own pane)`);
  expect(waited).toMatch(/reason: done.*exit 3/);
  expect(read).toContain('AssertionError: 42 pelicans');
  expect(JSON.parse((await turn).stdout)).toMatchObject({
    reason: 'done',
    event: { text: 'They count the pelicans wrongly.' },
  });
});

test.for(AGENT_NAMES)('the set-up line offers the tools to %s, whose turn send --wait waits for', async (agent) => {
  const rig = await registered(agent);
  const { box, model } = rig;
  const pane = await rig.launch();
  await box.start();
  // A server may connect only after the first turn has begun.
  await expect
    .poll(async () => {
      const sent = await box.panelog(['send', pane, '--force', '--text', 'Say hello', '--wait', '--json']);
      expect(JSON.parse(sent.stdout)).toMatchObject({ reason: 'done', event: { kind: 'reply', text: 'Hello there.' } });
      return JSON.stringify(model.lastBody);
    })
    .toMatch(/read_output|panelog reads the user/);
  expect((await box.panelog(['doctor'])).stdout).toMatch(/registered +in .*(json|toml)/);
});

test("in Codex's sandbox, the command line names the cause and points to the server", async () => {
  const { box, project } = await rigFor('codex', scenario);
  putPanelogIn(join(box.folder, 'bin'));
  await box.pane();
  await box.start();
  for (const command of [['log', '%0'], ['wait', 'dev'], ['status']]) {
    // Node's own pipes are sockets, which it cannot write to in there.
    const line = `${shellQuote('codex', 'sandbox', '--', 'panelog', '-S', box.socket, ...command)} 2>&1 | cat`;
    const { stdout } = await box.run('sh', ['-c', line], { cwd: project, stdin: 'ignore' });
    expect(stdout).toMatch(/not allowed to connect.*panelog mcp/s);
  }
});
