import { expect, test } from 'vitest';
import { advanceRecord } from '../../src/hooks/session-record.ts';

const call = (ts, type, id, path?, extra = {}) => ({ ts, type, session: { id, path }, agent: 'claude', ...extra });
const START = call(10, 'session_start', 'a', '/a');

test.each([
  ['startup', [], { id: 'a', path: '/a', ended: false }],
  ['exit', [call(11, 'session_end', 'a', '/a')], { id: 'a', ended: true }],
  ['a reply reported after exit', [call(11, 'session_end', 'a'), call(12, 'stop', 'a')], { ended: true }],
  ['/clear', [call(11, 'session_end', 'a'), call(12, 'session_start', 'b', '/b')], { id: 'b', ended: false }],
  ['compaction', [call(11, 'compacted', 'a', '/a')], { id: 'a', path: '/a', ts: 11 }],
  ['a move to a worktree', [call(11, 'tool_end', 'a', '/tree/a')], { id: 'a', path: '/tree/a' }],
  ['a call without a path', [call(11, 'stop', 'a')], { id: 'a', path: '/a' }],
  ['a new session without a path', [call(11, 'session_start', 'b')], { id: 'b', path: undefined }],
  ['a prompt in a session whose start was missed', [call(11, 'prompt', 'b', '/b')], { id: 'b', path: '/b' }],
  ['a call that was overtaken', [call(9, 'prompt', 'old', '/old')], { id: 'a' }],
  ['a straggler from the last session', [call(11, 'stop', 'old', '/old')], { id: 'a' }],
  ['a subagent', [call(11, 'tool_end', 'a', '/sub', { subagent: true })], { path: '/a' }],
])('the record follows %s', (_, calls, expected) => {
  expect([START, ...calls].reduce(advanceRecord, null)).toMatchObject(expected);
});
