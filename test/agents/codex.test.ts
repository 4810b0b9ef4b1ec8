import { randomUUID } from 'node:crypto';
import { appendFileSync, readFileSync, rmSync, statSync, truncateSync, utimesSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { listConversations } from '../../src/agents/conversations.ts';
import { agentNamed } from '../../src/agents/registry.ts';
import { MAX_BLOCKS } from '../../src/agents/store/zstd-frames.ts';
import { converse } from './stores/index.ts';
import { START } from './stores/story.ts';
import { linesOf, opened, readerOf } from './support.ts';
import { frame, piecesOf } from './zstd.ts';

const agent = agentNamed('codex');
const REWOUND = 'notice: Conversation rewound';
const prompts = (...texts) => texts.map((prompt) => ({ prompt }));
const list = async (home) => (await listConversations(['/srv/tea'], { HOME: home })).conversations;

/** A new rollout for the thread, which drops the last beat of `base`. */
function rewind(home, base, beats, time = base.time + 1) {
  const segment = randomUUID();
  const header = { history_base: { thread_id: base.segment ?? base.id, end_ordinal_exclusive: base.time } };
  return Object.assign(converse('codex', home, { id: base.id, segment, header, time, beats }), { segment });
}

function rewoundTwice() {
  const { home, conversation: first } = opened('codex', { beats: prompts('one', 'two') });
  const second = rewind(home, first, prompts('three', 'four'));
  return { home, first, second, third: rewind(home, second, prompts('five')) };
}

function compress(path, blockBytes = 128 * 1024) {
  const plain = readFileSync(path);
  writeFileSync(`${path}.zst`, frame(piecesOf(plain, blockBytes)));
  rmSync(path);
  return plain;
}

test('a thread that was rewound is one conversation, with every turn', async () => {
  const { home, first, third } = rewoundTwice();

  expect(await list(home)).toEqual([{ agent: 'codex', id: first.id, last_used: third.time, title: 'one' }]);
  const entries = await readerOf(third).tail(10);
  expect(linesOf(entries).map((line) => line.replace('prompt: ', ''))).toEqual([
    'one',
    'two',
    REWOUND,
    'three',
    'four',
    REWOUND,
    'five',
  ]);
  expect(await readerOf(first).tail(10)).toEqual(entries.slice(0, 2));
  expect(await readerOf(third).before(entries[3].position, 10)).toEqual(entries.slice(0, 3));
});

test('a rewind past an earlier one, or to the start, loses nothing either', async () => {
  const { home, first, third } = rewoundTwice();
  const fourth = rewind(home, first, prompts('six'), third.time + 1);
  const fifth = converse('codex', home, { id: first.id, segment: 'a', time: fourth.time + 1, beats: prompts('seven') });

  const told = await readerOf(fifth).select(10, ({ kind }) => kind === 'prompt');
  expect(told.map(({ text }) => text)).toEqual(['one', 'two', 'three', 'four', 'five', 'six', 'seven']);
});

test('a fork of a rewound thread, itself rewound, has what came before the fork', async () => {
  const { home, second } = rewoundTwice();
  const header = { history_base: { thread_id: second.segment, end_ordinal_exclusive: second.time } };
  const fork = converse('codex', home, { header, time: START + 60_000, beats: prompts('forked') });

  const told = await readerOf(rewind(home, fork, prompts('again'))).select(10, ({ kind }) => kind === 'prompt');
  expect(told.map(({ text }) => text)).toEqual(['one', 'two', 'three', 'forked', 'again']);
  expect(await list(home)).toHaveLength(2);
});

test('a pane follows a rewind, by the id in its title or by its screen', async () => {
  const { home, first, third } = rewoundTwice();
  const process = { agent, pids: [], args: [], startedAt: START, env: { HOME: home } };
  const bind = (shown) =>
    agent.store.bind({ process, cwd: '/srv/tea', title: '', rows: [], prompts: [], taken: new Set(), ...shown });

  const binding = { agent: 'codex', id: first.id, path: third.path };
  expect(await bind({ title: `${first.id.slice(0, 29)}...` })).toEqual(binding);
  expect(await bind({ prompts: ['one', 'three', 'five'] })).toEqual(binding);
});

test('compressed rollouts are listed, read and searched like the plain ones', async () => {
  const { home, first, second, third } = rewoundTwice();
  const before = [await list(home), await readerOf(third).tail(10)];
  for (const { path } of [first, second, third]) compress(path);

  expect([await list(home), await readerOf(third).tail(10)]).toEqual(before);
  expect(linesOf(await readerOf(third).select(5, ({ body }) => body === 'two'))).toEqual(['prompt: two']);
});

test('a long compressed rollout is paged, dated by its file, and followed once it is unpacked', async () => {
  const beats = Array.from({ length: 300 }, (_, index) => ({ reply: `${index} ${'steam '.repeat(300)}` }));
  const { home, conversation, path, transcript } = opened('codex', { beats: [{ prompt: 'Go' }, ...beats] });
  const whole = await readerOf(conversation).tail(1000);
  const plain = compress(path);
  utimesSync(`${path}.zst`, 1000, 1000);

  expect(await list(home)).toMatchObject([{ title: 'Go', last_used: 1_000_000 }]);
  expect(await transcript.tail(1000)).toEqual(whole);
  expect(await transcript.before(whole[150].position, 3)).toEqual(whole.slice(147, 150));

  writeFileSync(path, plain);
  conversation.tell({ prompt: 'Resumed' });
  expect(await list(home)).toMatchObject([{ last_used: conversation.time }]);
  expect(await transcript.advance()).toBe('rewritten');
  expect(linesOf(await transcript.tail(1))).toEqual(['prompt: Resumed']);
});

test('a compressed rollout is read back past the end that is kept in memory', async () => {
  const filler = { injected: 'steam '.repeat(150_000) };
  const { path, transcript } = opened('codex', {
    beats: [...prompts('one'), ...Array(22).fill(filler), ...prompts('two')],
  });
  compress(path);
  expect(linesOf(await transcript.tail(10))).toEqual(['prompt: one', 'prompt: two']);
});

test('a compressed rollout that is cut short gives its start, and one that is not Zstandard nothing', async () => {
  const { home, path, transcript } = opened('codex', { beats: [{ prompt: 'Go' }, { reply: 'steam '.repeat(2000) }] });
  compress(path, 5000);
  truncateSync(`${path}.zst`, statSync(`${path}.zst`).size - 15_000);
  expect(linesOf(await transcript.tail(10))).toEqual(['prompt: Go']);

  writeFileSync(`${path}.zst`, 'not compressed at all'.repeat(100));
  expect([await list(home), await transcript.tail(10)]).toEqual([[], []]);
});

test.for([
  ['it is cut short or damaged', (plain) => frame([plain]).subarray(0, 60)],
  ['it is cut short or damaged', () => ''],
  ['its window is over 8 MiB', (plain) => frame([plain], { windowLog: 24 })],
  ['it does not start with a session', () => frame([Buffer.from('{}\n')])],
])('a compressed rollout that cannot be listed is named: %s (%#)', async ([cause, pack]) => {
  const { home, path } = opened('codex', { beats: prompts('one') });
  converse('codex', home, { beats: prompts('sound') });
  writeFileSync(`${path}.zst`, pack(compress(path)));
  expect(await listConversations(['/srv/tea'], { HOME: home })).toMatchObject({
    conversations: [{ title: 'sound' }],
    left_out: [{ agent: 'codex', file: `${path}.zst`, reason: `It cannot be read: ${cause}.` }],
  });
});

test.for([
  [
    'lies past the head',
    (header, rest) => frame([header, ...Array(129).fill({ repeats: 128 * 1024, byte: 32 }), rest]),
  ],
  ['was cut off', (header, rest) => frame([header, rest]).subarray(0, -9)],
])('a compressed rollout whose first prompt %s is listed with no title', async ([_, pack]) => {
  const { home, conversation, path } = opened('codex', { beats: prompts('one') });
  const plain = compress(path);
  const second = plain.indexOf('\n') + 1;
  writeFileSync(`${path}.zst`, pack(plain.subarray(0, second), plain.subarray(second)));
  expect(await list(home)).toMatchObject([{ id: conversation.id, title: '' }]);
});

test('a compressed rollout past the limit is still listed, and a notice stands for its turns', async () => {
  const { home, first, third } = rewoundTwice();
  const listed = await list(home);
  compress(first.path);
  appendFileSync(`${first.path}.zst`, frame(Array(MAX_BLOCKS).fill({ repeats: 128 * 1024, byte: 10 })));

  expect(await list(home)).toEqual(listed);
  const [notice, ...rest] = await readerOf(third).tail(10);
  expect(notice.text).toMatch(/^rollout-.*\.zst was not read: it unpacks to more than 512 MiB$/);
  expect(rest.filter(({ kind }) => kind === 'prompt').map(({ text }) => text)).toEqual(['three', 'four', 'five']);
  expect(await readerOf(third).before(rest[0].position, 10)).toEqual([notice]);
  expect(await readerOf(third).before(notice.position, 10)).toEqual([]);
});
