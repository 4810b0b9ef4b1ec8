import { expect, test } from 'vitest';
import { fingerprint } from '../../src/screen/fingerprint.ts';

test.for([
  ['✳ Thinking… (3s · ↓ 120 tokens)', '· Thinking… (1m 12s · ↓ 1.4k tokens)'],
  ['⠋ Building', '⠸ Building'],
  ['• Working (3s • esc to interrupt)', '◦ Working (14s • esc to interrupt)'],
  ['Installing -', 'Installing \\'],
  ['Loading.', 'Loading...'].map((text) => `| ${text}`),
  ['[##>       ] 20% 1.2 MB/s', '[########> ] 91% 14 MB/s'],
  ['■■⬝⬝⬝⬝  esc interrupt', '⬝⬝■■⬝⬝  esc interrupt'],
  ['main | ctx 45% | $0.12 | 12:03', 'main | ctx 46% | $0.31 | 12:04'],
])('%s is the same screen as %s', ([one, other]) => {
  expect(fingerprint(['top', one, ''])).toBe(fingerprint(['top', other]));
});

test.for([
  ['$ sleep 10s', '$ sleep 20s'],
  ['- item 1', '- item 2'],
  ['3 tests failed', '4 tests failed'],
  ['⠋ Building app', '⠋ Building docs'],
  ['❯ 1. Yes', '  1. Yes'],
])('%s is another screen than %s', ([one, other]) => {
  expect(fingerprint([one])).not.toBe(fingerprint([other]));
});
