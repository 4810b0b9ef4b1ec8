/** Ways in which transcript editors have lost data. The race with a writer is in race.test.ts. */
import { appendFileSync, chmodSync, readFileSync, statSync } from 'node:fs';
import { expect, test } from 'vitest';
import { undoFile } from '../../src/editor/editor.ts';
import { Conversation, conversation, numbered, read, text, thinking } from './support/conversation.ts';
import { cleanAt, cluttered, store } from './support/files.ts';
import { expectSafeClean, linesOf } from './support/invariants.ts';
import { clean } from './support/plans.ts';

const RULE = '─'.repeat(30);

test('editing a text keeps the thinking beside it, its citations, big numbers, escapes and key order', () => {
  const chat = conversation().reply([thinking(`Plan\n${RULE}`), { ...text(`A\n${RULE}\nB`), citations: [{ n: 1 }] }]);
  chat.lines[1] = chat.lines[1].replace(/}$/, ', "9":12345678901234567890,"1":1e400,"e":"\\u00e9\\/"}');
  const edited = linesOf(clean(chat.end()).bytes)[1];
  expect(edited).toBe(`${chat.lines[1].replace(`A\\n${RULE}\\nB`, 'A\\nB')}\n`);
});

test('one read outside the project does not take the turns after it', () => {
  const chat = conversation().use(read('/elsewhere/a.md')).reply('Seen.');
  for (let turn = 0; turn < 5; turn++) chat.prompt(`Question ${turn}`).reply(`Answer ${turn}`);
  const cleaned = clean(chat);
  expect(cleaned.entries_removed).toBe(2);
  expectSafeClean(chat.bytes, cleaned.bytes);
});

test('two parallel reads outside the project go as whole pairs, and nothing cascades', () => {
  const chat = conversation()
    .parallel([read('/elsewhere/a.md'), read('/elsewhere/b.md')])
    .reply('Seen.')
    .end();
  const cleaned = clean(chat);
  expect(cleaned.entries_removed).toBe(4);
  expectSafeClean(chat.bytes, cleaned.bytes);
});

test('a call whose input looks like progress stays, parents are mended, and the file ends in a newline', () => {
  const lookAlike = { name: 'Emit', input: { type: 'progress' }, output: 'ok' };
  const chat = conversation().progress().use(lookAlike).progress().end();
  const cleaned = clean({ bytes: chat.bytes.subarray(0, -1) }, ['progress', 'snapshots']);
  expect(cleaned).toMatchObject({ inputs: [{ type: 'progress' }], entries_removed: 2, parents_repaired: 2 });
  expectSafeClean(chat.bytes, cleaned.bytes);
});

test('two prompts that become adjacent both stay', () => {
  expect(clean(conversation('First').progress().prompt('Second').reply('Both.')).texts).toEqual([
    'First',
    'Second',
    'Both.',
  ]);
});

test('a malformed line stays byte for byte, and does not shift what is removed', () => {
  const garbage = Buffer.from([0x7b, 0xff, 0xfe, 0x0a]);
  const bytes = Buffer.concat([garbage, conversation().progress().end().bytes]);
  const cleaned = clean({ bytes });
  expect(cleaned.bytes.subarray(0, 4)).toEqual(garbage);
  expect(cleaned.records.map(({ type }) => type)).toEqual(['user', 'user', 'assistant']);
});

test('the first page of a paged read stays', () => {
  const pages = [read('a.js', { offset: 1, limit: 100 }), read('a.js', { offset: 101, limit: 100 })];
  expect(
    clean(
      conversation()
        .use(...pages)
        .end(),
    ).entries_removed,
  ).toBe(0);
});

test.for([0, 1, 2, 3, 4])('of five parallel reads, stale number %i goes and the others stay in reach', (stale) => {
  const reads = ['a', 'b', 'c', 'd', 'e'].map((name) => read(name));
  const chat = conversation()
    .parallel(reads, { order: [4, 1, 3, 2, 0] })
    .use(reads[stale])
    .end();
  const cleaned = clean(chat);
  expect(cleaned.entries_removed).toBe(2);
  expectSafeClean(chat.bytes, cleaned.bytes);
});

test("a subagent's transcript is not emptied", () => {
  const chat = Object.assign(new Conversation(), { sidechain: true })
    .prompt('Audit')
    .progress()
    .use(read('a.js'))
    .end();
  expect(clean(chat).entries_removed).toBe(1);
  expect(() => clean(chat, 'sidechains')).toThrow('nothing would remain');
});

test.for([0o600, 0o640, 0o400])('the file and its backup keep mode %o', async (mode) => {
  const file = store(cluttered());
  chmodSync(file, mode);
  const { backup } = await cleanAt(file);
  expect([file, backup].map((path) => statSync(path).mode & 0o777)).toEqual([mode, mode]);
});

test('undo keeps what was appended since the backup', async () => {
  const chat = cluttered();
  const file = store(chat);
  await cleanAt(file);
  appendFileSync(file, `${chat.prompt('One more thing').lines.at(-1)}\n`);
  expect(await undoFile({ file, agent_pid: null }, {})).toMatchObject({ kept_lines: 1 });
  expect(readFileSync(file, 'utf8')).toBe(chat.bytes.toString());
});

test('a line of 12 MB is read like any other', () => {
  const prompt = numbered(300_000);
  const cleaned = clean(conversation(prompt).progress().end());
  expect(cleaned.entries_removed).toBe(1);
  expect(cleaned.texts[0] === prompt).toBe(true);
});
