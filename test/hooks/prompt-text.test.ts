import { expect, test } from 'vitest';
import { isRealPrompt, previewOf, storableText } from '../../src/hooks/prompt-text.ts';

const TASK = '<task-notification>\n<status>done</status>\n</task-notification>';
const MESSAGE = '<agent-message from="reviewer">Looks fine.</agent-message>';

test.each(['', ' \n\t', TASK, `\n${MESSAGE}\n`, `${TASK}\n${MESSAGE}`, `${TASK}${TASK}`])('%j is not real', (text) => {
  expect(isRealPrompt(text)).toBe(false);
});

test.each([
  `What does ${TASK} mean?`,
  `${TASK} explain this`,
  `${TASK}\nand now deploy\n${MESSAGE}`,
  `${TASK}\nand now deploy\n${TASK}`,
  '<task-notification> is never closed',
  '<task-notifications>a list</task-notifications>',
])('%j is real', (text) => {
  expect(isRealPrompt(text)).toBe(true);
});

test.each(['a', 'é', '語', '🛒'])('a long run of %s is cut between characters, once', (character) => {
  const stored = storableText(`x${character.repeat(200_000)}`);
  expect(stored).toMatch(new RegExp(`^x(${character})+…\\[truncated\\]$`, 'u'));
  expect(65_536 - Buffer.byteLength(stored)).toSatisfy((slack) => slack >= 0 && slack < 4);
  expect(storableText(stored)).toBe(stored);
});

test('a prompt of exactly 64 KiB is kept whole, whitespace included', () => {
  const text = ` ${'a'.repeat(65_534)}\n`;
  expect(storableText(text)).toBe(text);
});

test('a secret that straddles the cut is not left in part', () => {
  const stored = storableText(`${'a'.repeat(65_510)} ghp_${'Zq7'.repeat(12)} and a good deal more`);
  expect(stored).not.toContain('Zq7');
});

test('the wrapper of a long paste is taken off', () => {
  expect(storableText('\n\n<pasted_content id="a9b4">\n  one\ntwo\n</pasted_content id="a9b4">\n')).toBe('  one\ntwo');
});

test('a preview is one visible line', () => {
  expect(previewOf(' fix\r\n\t the \u200b \u202ebu\x07g\ufeff\u0085now\u2028')).toBe('fix the bug now');
  expect(previewOf('語'.repeat(300))).toBe(`${'語'.repeat(169)}…`);
});
