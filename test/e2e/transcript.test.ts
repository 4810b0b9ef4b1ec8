import { appendFileSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { undoFile } from '../../src/editor/editor.ts';
import { bash, conversation, image, numbered, read, SESSION, text } from '../editor/support/conversation.ts';
import { cleanAt, cluttered, store } from '../editor/support/files.ts';
import { clean } from '../editor/support/plans.ts';
import { preloading } from '../support/platform.ts';
import { CLI, panePath, ROOT, sandbox } from '../support/sandbox.ts';

function swollen() {
  const chat = conversation([image(), text('Fix the cart')]).snapshot();
  return chat
    .progress()
    .use(read('a.js'), read('a.js'), bash('make', numbered(500)))
    .end();
}

function setUp(chat = swollen()) {
  const box = sandbox();
  const run = (...args) => box.panelog(['transcript', ...args]);
  const json = async (...args) => JSON.parse((await run(...args, '--json')).stdout);
  return { box, chat, run, json, file: store(chat, box.home) };
}

/** A process named claude in a pane, with the status file that the real one keeps. */
async function runAgent(box) {
  symlinkSync('/bin/cat', join(box.home, 'claude'));
  const pane = await box.pane('exec ./claude');
  const pid = Number(await box.tmux('display', '-p', '-t', pane, '#{pane_pid}'));
  await expect.poll(() => box.tmux('display', '-p', '-t', pane, '#{pane_current_command}')).toMatch(/claude|cat/);
  mkdirSync(join(box.home, '.claude/sessions'));
  writeFileSync(join(box.home, `.claude/sessions/${pid}.json`), JSON.stringify({ pid, sessionId: SESSION }));
  return { pane, pid };
}

test('analyze charts a conversation and foretells what clean then saves, and undo brings it back', async () => {
  const { chat, file, run, json } = setUp();
  const analysis = await json('analyze', SESSION);
  expect(analysis).toMatchObject({ file, bytes: chat.bytes.length, context_tokens: 3210, backup: null });
  expect(analysis.categories.reduce((total, { bytes }) => total + bytes, 0)).toBe(chat.bytes.length);
  expect((await run('analyze', file)).stdout).toMatch(/^shell output +21 KB +█+.* 5,124 +█+/m);

  expect((await run('clean', file, '--dry-run')).stdout).toMatch(/Gives up file rewind.*Dry run/s);
  expect(await json('clean', file)).toMatchObject({ written: true, saving: analysis.saving });
  expect(readFileSync(file)).toHaveLength(chat.bytes.length - analysis.saving.bytes);
  expect((await run('undo', file)).stdout).toContain(`Restored ${file}.bak.1`);
  expect(readFileSync(file, 'utf8')).toBe(chat.bytes.toString());
});

test('diagnose, repair and delete', async () => {
  const { file, run, json } = setUp(conversation().reply([]).use(bash('ls')).end());
  expect((await run('diagnose', file)).stdout).toContain('line 2: filter_block');
  expect(await json('repair', file)).toMatchObject({ written: true, entries_removed: 1 });
  expect(await json('delete', file, '2')).toMatchObject({ written: true, lines: [2, 3] });
  expect((await run('diagnose', file)).stdout).toBe('No faults.');
});

test.for([
  ['clean --live --aggressive --only Progress,reads', '"reads" removes messages'],
  ['clean --live --only images', 'needs --aggressive'],
  ['repair --live', 'repair does not take --live'],
  ['clean --only imagse', 'Did you mean "images"?'],
  ['clean --threshold 4k', '--threshold takes a number'],
  ['delete', 'Name the entries'],
])('%s is wrong usage', async ([line, message]) => {
  const { file, run } = setUp();
  const [action, ...flags] = line.split(' ');
  expect(await run(action, file, ...flags)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(message) });
});

test.for([
  ['{"type":"user","uuid":"a","parentUuid":null,"message":{"parts":[]}}', 'it looks like a Qwen Code transcript'],
  ['{"type":"progress","percent":5}', 'it holds no user or assistant message'],
])('%s is refused by name', async ([line, reason]) => {
  const { file, json } = setUp({ bytes: `${line}\n` });
  const message = `${file} is not a Claude Code transcript: ${reason}.`;
  expect(await json('clean', file)).toEqual({ error: { code: 'not_a_transcript', message } });
});

test('while its agent runs, a conversation is cleaned only live, and its feed and size follow', async () => {
  const { box, chat, file, json } = setUp();
  const { pane, pid } = await runAgent(box);
  for (const target of [file, pane]) expect((await json('clean', target)).error.code).toBe('agent_running');
  const copy = join(box.home, `${SESSION}.jsonl`);
  writeFileSync(copy, chat.bytes);
  expect(await json('clean', copy)).toMatchObject({ written: true, agent_pid: null });

  await box.start();
  await expect.poll(() => box.texts(pane, 'prompt')).toHaveLength(2);
  const size = () => box.get(`${panePath(pane)}/transcript`);
  expect(await size()).toEqual({ bytes: chat.bytes.length, context_tokens: 3210, saving: clean(chat).saving });
  const ids = async () => (await box.events(pane)).filter(({ source }) => source === 'transcript').map(({ id }) => id);
  const before = await ids();

  const report = await json('clean', pane, '--live', '--aggressive');
  expect(report).toMatchObject({ written: true, agent_pid: pid, entries_removed: 2 });
  expect((await size()).bytes).toBe(report.bytes_after);
  appendFileSync(file, `${chat.prompt('Carry on').lines.at(-1)}\n`);
  await expect.poll(async () => (await box.texts(pane, 'prompt')).slice(1)).toEqual(['Thanks', 'Carry on']);
  expect((await ids()).slice(0, -1)).toEqual(before);

  expect((await json('undo', pane, '--live', '--idle', '600')).error.code).toBe('not_idle');
  expect((await box.request(`${panePath(await box.pane())}/transcript`)).status).toBe(404);
});

test('a pane stands for the conversation that has just left it', async () => {
  const { box, file, json } = setUp();
  const pane = await box.pane();
  expect((await json('clean', pane)).error.code).toBe('not_found');
  await box.type(pane, `printf 'Resume this session with:\\nclaude --model x --resume %s\\n' ${SESSION}`);
  await box.shows(pane, `--resume ${SESSION}`);
  expect(await json('clean', pane)).toMatchObject({ file, written: true });
});

test('a kill at any step leaves the old file or the new one, and the next edit tidies up', async () => {
  const [old, cleaned] = [cluttered(), clean(cluttered())].map(({ bytes }) => bytes.toString());
  const box = sandbox();
  const left = new Set();
  for (let step = 1, wasKilled = true; wasKilled; step++) {
    const file = store(cluttered());
    const env = {
      KILL_AT_STEP: String(step),
      ...preloading(`${ROOT}/test/editor/support/kill-at-step.cjs`),
    };
    wasKilled = (await box.panelog(['transcript', 'clean', file], { env })).signal === 'SIGKILL';
    if (wasKilled) left.add(readFileSync(file, 'utf8'));

    await cleanAt(file);
    expect(readdirSync(dirname(file)).filter((name) => /lock|draft|bak/.test(name))).toEqual([
      `${SESSION}.jsonl.bak.1`,
    ]);
    await undoFile({ file, agent_pid: null }, {});
    expect(readFileSync(file, 'utf8')).toBe(old);
  }
  expect(left).toEqual(new Set([old, cleaned]));
});

test('with no room for the new file, the old one stays and nothing is left beside it', async () => {
  const { box, chat, file } = setUp();
  const command = [
    'ulimit -f 1; exec "$@"',
    'sh',
    process.execPath,
    CLI,
    '-S',
    box.socket,
    'transcript',
    'clean',
    file,
  ];
  expect((await box.run('sh', ['-c', ...command], { reject: false })).stderr).toContain('which is unchanged');
  expect(readFileSync(file, 'utf8')).toBe(chat.bytes.toString());
  expect(readdirSync(dirname(file))).toHaveLength(1);
});
