import { afterEach, expect, test, vi } from 'vitest';
import { print, printExact, printJson, warn } from '../../src/cli/output.ts';

const HOSTILE = 'a\u202eb\x1b]0;title\x07c\x9bd';

afterEach(() => vi.restoreAllMocks());

function written(stream, write, isTTY = false) {
  const spy = vi.spyOn(stream, 'write').mockReturnValue(true);
  const before = stream.isTTY;
  stream.isTTY = isTTY;
  write();
  stream.isTTY = before;
  const text = spy.mock.calls.map(([chunk]) => chunk).join('');
  spy.mockRestore();
  return text;
}

test('text cannot drive the terminal, on either stream', () => {
  expect(written(process.stdout, () => print(HOSTILE))).toBe('abcd\n');
  expect(written(process.stderr, () => warn(HOSTILE))).toBe('abcd\n');
});

test('a style is only for a terminal, and its text is cleaned too', () => {
  vi.stubEnv('NO_COLOR', '');
  const write = () => print('x', { text: HOSTILE, sgr: '7' });
  expect(written(process.stdout, write, true)).toBe('x\x1b[7mabcd\x1b[0m\n');
  expect(written(process.stdout, write)).toBe('xabcd\n');
});

test('exact text is unchanged in a pipe, and cleaned at a terminal', () => {
  expect(written(process.stdout, () => printExact(HOSTILE))).toBe(`${HOSTILE}\n`);
  expect(written(process.stdout, () => printExact(HOSTILE), true)).toBe('abcd\n');
});

test.each([true, false])('JSON keeps its value and is harmless (terminal: %s)', (isTTY) => {
  const json = written(process.stdout, () => printJson({ text: HOSTILE }), isTTY);
  expect(json).toMatch(/^[ -~\n]+$/);
  expect(JSON.parse(json)).toEqual({ text: HOSTILE });
});
