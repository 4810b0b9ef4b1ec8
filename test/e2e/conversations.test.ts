import { chmodSync, existsSync, mkdirSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { AGENT_NAMES } from '../../src/agents/registry.ts';
import { ANSWER_MARK } from '../../src/cli/conversations/protocol.ts';
import { shellQuote } from '../../src/text/shell-quote.ts';
import { converse } from '../agents/stores/index.ts';
import { START, writeFile } from '../agents/stores/story.ts';
import { panePath, sandbox } from '../support/sandbox.ts';

/** Puts a shell script on the sandbox's PATH. */
function install(box, name, script) {
  const path = join(box.folder, 'bin', name);
  writeFile(path, `#!/bin/sh\n${script}\n`);
  chmodSync(path, 0o755);
  box.env.PATH = [dirname(path), process.env.PATH].join(delimiter);
}

function oneOfEach(home, cwd) {
  const conversations = AGENT_NAMES.map((agent, index) => converse(agent, home, { cwd, time: START - index * 1000 }));
  return conversations.map(({ agent, id, time }) => ({ agent, id, last_used: time, title: expect.any(String) }));
}

test('conversations lists every agent, as a table or as JSON', async () => {
  const box = sandbox({ env: { TZ: 'Asia/Tokyo' } });
  const expected = oneOfEach(box.home, '/srv/old');

  const json = await box.panelog(['conversations', '--also', '/srv/old', '--json']);
  expect(JSON.parse(json.stdout)).toEqual(expected);
  expect(json.stderr).toBe('');
  const rows = (await box.panelog(['conversations', '/srv/old'])).stdout.split('\n');
  expect(rows).toHaveLength(AGENT_NAMES.length);
  expect(rows[0]).toMatch(RegExp(`^2026-03-01 19:00  claude +${expected[0].id} +Why is the kettle slow`));
  expect(await box.panelog(['conversations', '--json'])).toMatchObject({ exitCode: 0, stdout: '[]' });
});

test("the route lists a pane's directory, from the store of the agent that runs there", async () => {
  const box = sandbox();
  const root = join(box.home, 'moved');
  const usual = converse('claude', box.home, { cwd: box.home });
  const moved = converse('claude', box.home, { cwd: box.home, root });
  install(box, 'claude', 'echo started; read _');
  const pane = await box.pane();
  await box.start();
  const listed = () => box.get(`${panePath(pane)}/conversations`);

  expect(await listed()).toEqual([{ agent: 'claude', id: usual.id, last_used: usual.time, title: expect.any(String) }]);
  await box.type(pane, `CLAUDE_CONFIG_DIR=${root} claude`);
  await box.shows(pane, 'started');
  expect(await listed()).toMatchObject([{ id: moved.id }]);
  expect((await box.request('api/panes/99/conversations')).status).toBe(404);
});

describe('--exec', () => {
  /** A container is another HOME behind a command that fails as Docker does until it is started. */
  function withContainer() {
    const box = sandbox();
    const inside = join(box.folder, 'inside');
    const running = join(inside, 'running');
    const expected = oneOfEach(inside, "/srv/it's here");
    install(box, 'start-dev', `touch ${running}`);
    install(
      box,
      'in-dev',
      `[ -e ${running} ] || { echo 'Error response from daemon: container dev is not running' >&2; exit 1; }
       printf Welcome; HOME=${inside} exec "$@"`,
    );
    const list = (...args) => box.panelog(['conversations', "/srv/it's here", '--json', '--exec', 'in-dev', ...args]);
    return { box, expected, list, running };
  }

  test('a stopped container is an error, unless it may be started', async () => {
    const { expected, list, running } = withContainer();
    expect(await list()).toMatchObject({
      exitCode: 1,
      stdout: '',
      stderr: expect.stringMatching(/is stopped.*--start/),
    });
    expect(await list('--start', 'false')).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining('"false" failed'),
    });
    expect(existsSync(running)).toBe(false);

    const started = await list('--start', 'start-dev');
    expect(started.stderr).toContain('left running');
    // Outside the checkout there is no libsql, so opencode needs a Node with SQLite of its own.
    const hasSqlite = process.getBuiltinModule('node:sqlite') !== undefined;
    expect(JSON.parse(started.stdout)).toEqual(expected.filter(({ agent }) => hasSqlite || agent !== 'opencode'));
    expect(started.stderr.includes('opencode was left out')).toBe(!hasSqlite);
    expect((await list('--start', 'start-dev')).stderr).not.toContain('left running');
  });

  const answering = (fields) => {
    const conversations = [{ agent: 'claude', id: 'a', last_used: 1, title: '', ...fields }];
    return `printf '%s\\n' ${shellQuote(ANSWER_MARK + JSON.stringify({ conversations, left_out: [] }))}; :`;
  };

  test.each([
    ['does not pass its input on', 'true', /gave no list/],
    ['has no node', 'env PATH=/nowhere', /failed: .*node/],
    ['answers with an unsafe id', answering({ id: '-x' }), /wrong shape: conversations\.0\.id/],
    ['answers with a wrong time', answering({ last_used: 'now' }), /wrong shape: conversations\.0\.last_used/],
  ])('a command that %s is an error', async (_, command, message) => {
    const outcome = await sandbox().panelog(['conversations', '--exec', command]);
    expect(outcome).toMatchObject({ exitCode: 1, stdout: '', stderr: expect.stringMatching(message) });
  });

  test('a title from elsewhere is made safe', async () => {
    const command = answering({ title: '\x1b]0;x\x07two\nlines' });
    const { stdout } = await sandbox().panelog(['conversations', '--json', '--exec', command]);
    expect(JSON.parse(stdout)[0].title).toBe('two lines');
  });
});

describe('resume', () => {
  test('opens a window in the directory of the conversation, with the store that it is in', async () => {
    const box = sandbox();
    const cwd = join(box.home, "it's #{pane_id} $HOME;");
    const root = join(box.home, 'moved');
    mkdirSync(cwd);
    const { id } = converse('codex', box.home, { cwd, root });
    install(box, 'codex', 'printf "%s\\n" "$*" "$PWD" "$CODEX_HOME"');
    await box.pane(undefined, { width: 160 });

    expect(await box.panelog(['resume', 'Codex', id], { env: { CODEX_HOME: root } })).toMatchObject({ exitCode: 0 });
    await box.shows(':1', `resume ${id}\n${cwd}\n${root}\n`);
    const printed = await box.panelog(['resume', 'codex', id, '--print'], { env: { CODEX_HOME: root } });
    expect((await box.run('sh', ['-c', printed.stdout])).stdout).toBe(`resume ${id}\n${cwd}\n`);
  });

  test('a conversation that is not on this machine can only be printed', async () => {
    const box = sandbox();
    expect((await box.panelog(['resume', 'kimi', 'session_1', '--print'])).stdout).toBe('kimi --session session_1');
    const opened = await box.panelog(['resume', 'kimi', 'session_1']);
    expect(opened).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('--print only') });
  });

  test.each(['--yolo', 'a;b', '$(id)', 'a\nb', '../a', ''])('refuses the id %j', async (id) => {
    const outcome = await sandbox().panelog(['resume', '--print', '--', 'claude', id]);
    expect(outcome).toMatchObject({ exitCode: 2, stdout: '', stderr: expect.stringContaining('not a safe') });
  });
});
