import { join } from 'node:path';
import { expect, test } from 'vitest';
import { listInbox, MAX_INBOX_BYTES, MAX_INBOX_FILES, newCallId, postCall, trimInbox } from '../../src/hooks/inbox.ts';
import { sandbox } from '../support/sandbox.ts';

const T0 = 1_700_000_000_000;
const post = (inbox, ts, fields) => postCall(inbox, { id: newCallId(T0 + ts), ...fields });

test('a full inbox drops its oldest notices before any prompt or session start', () => {
  const inbox = join(sandbox().folder, 'inbox');
  post(inbox, 0, { type: 'session_start' });
  post(inbox, 1, { type: 'prompt', prompt: { text: 'go' } });
  for (let ts = 2; ts < MAX_INBOX_FILES + 3; ts++) post(inbox, ts, { type: 'stop' });

  expect(trimInbox(inbox)).toBe(3);
  const times = listInbox(inbox).map(({ ts }) => ts - T0);
  expect(times).toHaveLength(MAX_INBOX_FILES);
  expect(times.slice(0, 3)).toEqual([0, 1, 5]);
});

test('an inbox of long prompts is bounded in bytes, and keeps the newest', () => {
  const inbox = join(sandbox().folder, 'inbox');
  for (let ts = 0; ts < 300; ts++) post(inbox, ts, { type: 'prompt', prompt: { text: 'a'.repeat(65_536) } });

  trimInbox(inbox);
  const files = listInbox(inbox);
  expect(files.reduce((sum, { bytes }) => sum + bytes, 0)).toBeLessThanOrEqual(MAX_INBOX_BYTES);
  expect(files.length).toBeGreaterThan(250);
  expect(files.at(-1).ts).toBe(T0 + 299);
});
