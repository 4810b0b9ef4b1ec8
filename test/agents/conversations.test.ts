import { execFileSync } from 'node:child_process';
import { appendFileSync, cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { listConversations } from '../../src/agents/conversations.ts';
import { AGENT_NAMES } from '../../src/agents/registry.ts';
import { sandbox } from '../support/sandbox.ts';
import { converse, STORES } from './stores/index.ts';
import { runSql } from './stores/opencode.ts';
import { appendLines, START, writeFile } from './stores/story.ts';
import { linesOf, readerOf } from './support.ts';

async function list(home, names = ['/srv/tea'], variables = {}) {
  return (await listConversations(names, { HOME: home, ...variables })).conversations;
}

async function ids(...args) {
  return (await list(...args)).map(({ id }) => id);
}

describe.each(AGENT_NAMES)('%s', (agent) => {
  test('lists the directory and no other, newest first, by name or first prompt', async () => {
    const { home } = sandbox();
    const named = converse(agent, home, { cwd: '/srv/tea-pot', title: 'Kettle \x1b[1mrepair' });
    const unnamed = converse(agent, home, { cwd: '/srv/tea-pot', time: START + 60_000 });
    converse(agent, home, { cwd: '/srv/tea-pot', beats: [{ injected: 'Never prompted' }] });
    for (const cwd of ['/srv/tea/pot', '/srv/tea-pot/lid', '/srv']) converse(agent, home, { cwd });

    expect(await list(home, ['/srv/tea-pot/'])).toEqual([
      { agent, id: unnamed.id, last_used: unnamed.time, title: 'Why is the kettle slow? 沸くのが遅い 🫖' },
      { agent, id: named.id, last_used: named.time, title: 'Kettle repair' },
    ]);
  });

  test('looks where its variable says', async () => {
    const { home } = sandbox();
    const usual = converse(agent, home);
    const moved = converse(agent, home, { root: join(home, 'moved') });
    const { variable } = STORES[agent];
    expect(await ids(home, ['/srv/tea'], { [variable]: join(home, 'moved') })).toEqual([moved.id]);
    expect(await ids(home, ['/srv/tea'], { [variable]: '' })).toEqual([usual.id]);
  });

  test('finds a directory whichever way its accents are spelled', async () => {
    const { home } = sandbox();
    const [composed, decomposed] = ['NFC', 'NFD'].map((form) => '/srv/café'.normalize(form));
    const both = [composed, decomposed].map((cwd, index) => converse(agent, home, { cwd, time: START - index }).id);
    expect([await ids(home, [composed]), await ids(home, [decomposed])]).toEqual([both, both]);
  });

  test('takes the title and the prompt from what was typed, not from the context around it', async () => {
    const { home } = sandbox();
    const context = `# Context from my IDE setup:\n\n## Open tabs:\n${'- kettle.js\n'.repeat(100)}`;
    const prompt = `<system_instruction>Be brief.</system_instruction>\n${context}\n## My request for Codex:\nFix it`;
    const conversation = converse(agent, home, { beats: [{ prompt }], title: context.slice(0, 60) });
    expect(await list(home)).toMatchObject([{ title: 'Fix it' }]);
    expect(linesOf(await readerOf(conversation).tail(5))).toEqual(['prompt: Fix it']);
  });

  test('bounds the title of a huge first prompt', async () => {
    const { home } = sandbox();
    converse(agent, home, { beats: [{ prompt: 'tea\n'.repeat(agent === 'kimi' ? 1000 : 500_000) }] });
    expect((await list(home))[0].title).toMatch(/^[tea ]{119}…$/);
  });
});

test('former names and the target of a link are looked under, and each conversation comes once', async () => {
  const { home } = sandbox();
  const [real, link] = [join(home, 'real'), join(home, 'link')];
  mkdirSync(real);
  symlinkSync(real, link);
  const old = converse('claude', home, { cwd: '/srv/old' });
  const carriedOn = converse('claude', home, { cwd: real, id: old.id, time: START + 60_000 });
  const linked = converse('qwen', home, { cwd: link, time: START + 30_000 });
  const former = converse('codex', home, { cwd: '/srv/old' });

  expect(await list(home, [link, '/srv/old'])).toMatchObject(
    [carriedOn, linked, former].map(({ id, time }) => ({ id, last_used: time })),
  );
});

test('Claude Code: a long path, a worktree, a change of directory and a folder moved by hand', async () => {
  const { home } = sandbox();
  const place = (cwd, folder) => {
    const { id, path } = converse('claude', home, { cwd, root: join(home, 'aside') });
    const target = join(home, '.claude/projects', folder, `${id}.jsonl`);
    cpSync(path, target);
    return { id, path: target };
  };
  const long = `/${'x'.repeat(210)}`;
  const cut = place(`${long}a`, `-${'x'.repeat(199)}-1abc`);
  const entered = place('/srv/main', '-srv-main-tree');
  appendLines(entered.path, [{ type: 'system', cwd: '/srv/main/tree' }]);
  const descended = place('/srv/main/sub', '-srv-main');
  const renamed = place('/srv/before', '-srv-after');

  expect(await ids(home, [`${long}a`])).toEqual([cut.id]);
  expect(await ids(home, [`${long}b`])).toEqual([]);
  expect(await ids(home, ['/srv/main/tree'])).toEqual([entered.id]);
  expect(await ids(home, ['/srv/main'])).toEqual([descended.id]);
  expect(await ids(home, ['/srv/after'])).toEqual([renamed.id]);
});

test('opencode: the database of every channel is read, and a copied session comes from where it went on', async () => {
  const { home } = sandbox();
  const inChannel = (channel, options) => {
    const { id, path } = converse('opencode', home, { root: join(home, channel), ...options });
    mkdirSync(join(home, '.local/share/opencode'), { recursive: true });
    runSql(path, 'VACUUM INTO ?', join(home, `.local/share/opencode/opencode-${channel}.db`));
    return id;
  };
  const stable = inChannel('stable');
  const copied = converse('opencode', home, { title: 'Left behind' }).id;
  inChannel('local', { id: copied, title: 'Carried on', time: START + 60_000 });
  writeFile(join(home, '.local/share/opencode/opencode-broken.db'), 'not a database'.repeat(100));

  expect(await list(home)).toMatchObject([{ id: copied, title: 'Carried on' }, { id: stable }]);
  expect(await ids(home, ['/srv/tea'], { OPENCODE_DB: 'opencode-stable.db' })).toEqual([stable]);
});

test('subagents, and archived or deleted conversations, are left out', async () => {
  const { home } = sandbox();
  converse('claude', home, { id: 'agent-1' });
  converse('codex', home, { header: { source: { subagent: 'review' } } });
  for (const column of ['parent_id', 'time_archived']) {
    const { id, path } = converse('opencode', home);
    runSql(path, `UPDATE session SET ${column} = 1 WHERE id = ?`, id);
  }
  const { root, id } = converse('kimi', home);
  appendLines(join(root, 'session_index.jsonl'), [{ sessionId: id, deleted: true }]);
  expect(await list(home)).toEqual([]);
});

test('what cannot be read is left out, and the rest is listed', async () => {
  const { home } = sandbox();
  const { id, path, time } = converse('claude', home);
  const beside = (name) => join(dirname(path), `${name}.jsonl`);
  converse('claude', home, { id: '--help' });
  mkdirSync(beside('folder'));
  symlinkSync('/nowhere', beside('dangling'));
  execFileSync('mkfifo', [beside('pipe')]);
  writeFile(beside('empty'), '');
  writeFileSync(beside('binary'), Buffer.alloc(2_000_000, 0xfe));
  writeFile(join(home, '.codex/sessions'), 'a file');
  writeFile(join(home, '.gemini/projects.json'), { projects: 7 });
  writeFile(join(home, '.local/share/opencode/opencode.db'), 'not a database'.repeat(100));
  writeFile(path, `\ufeff${readFileSync(path, 'utf8').replaceAll('\n', '\r\n\r\n')}`);
  appendFileSync(path, '{"type":"custom-title","timestamp":"2030-01-01","customTitle":"To');

  expect(await listConversations(['/srv/tea'], { HOME: home })).toEqual({
    conversations: [{ agent: 'claude', id, last_used: time, title: expect.stringMatching(/^Why is/) }],
    left_out: [{ agent: 'opencode', reason: expect.stringContaining('not a database') }],
  });
});
