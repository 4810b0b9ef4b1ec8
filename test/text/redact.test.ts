import { expect, test } from 'vitest';
import { redact, redactDeep, separableEnding } from '../../src/text/redact.ts';
import { clip } from '../../src/text/text.ts';
import { seededRandom } from '../support/random.ts';
import { ARGUMENTS, ORDINARY, TYPED, withMarkers, withSecrets } from './secrets/cases.ts';

// Assembled here, so that secret scanners find nothing in this file.
const BODY = 'Zq7Xw2Lm9Rt4Vb6Nc1Kd8Hs3Jf5Gp0YaUe7Oi2Tx';
const PREFIXES = ['sk-ant-api03-', 'sk-proj-', 'sk-', 'sk_live_', 'ghp_', 'github_pat_', 'glpat-', 'xoxb-', 'npm_'];
const TOKENS = [
  ...[...PREFIXES, 'hf_', 'AIza', 'xai-', 'tskey-auth-'].map((prefix) => prefix + BODY),
  `AKIA${BODY.slice(0, 16).toUpperCase()}`,
  `eyJ${BODY}.eyJ${BODY}.${BODY}`,
];
const fence = (word) => `-----${word} OPENSSH PRIVATE KEY-----`;
const KEY_LINES = `${BODY}${BODY}\n${BODY}${BODY}\nAbc1==\n`;
const PRIVATE_KEY = `${fence('BEGIN')}\n${KEY_LINES}${fence('END')}`;

const IN_CONTEXT = [
  ['export DB_PASSWORD=hunter && make', 'export DB_PASSWORD=[redacted] && make'],
  ['PGPASSWORD=a&b psql', 'PGPASSWORD=[redacted] psql'],
  ['STRIPE_KEY="two words" run', 'STRIPE_KEY="[redacted]" run'],
  ["client_secret: 'abc'", "client_secret: '[redacted]'"],
  ['{"apiKey": "abc", "n": 1}', '{"apiKey": "[redacted]", "n": 1}'],
  ['{\\"token\\":\\"abc\\"}', '{\\"token\\":\\"[redacted]\\"}'],
  [`aws_secret_access_key = ${BODY}`, 'aws_secret_access_key = [redacted]'],
  ['password: hunter2', 'password: [redacted]'],
  ['login --password hunter2 --verbose', 'login --password [redacted] --verbose'],
  ['GET /?access_token=abc&page=2', 'GET /?access_token=[redacted]&page=2'],
  ['curl -H "Authorization: Bearer abc" x', 'curl -H "Authorization: Bearer [redacted]" x'],
  ['Authorization: Basic dXNlcjpwYXNz', 'Authorization: Basic [redacted]'],
  ['postgres://app:p@ss@db:5432/shop', 'postgres://app:[redacted]@db:5432/shop'],
  ['redis://:hunter@cache', 'redis://:[redacted]@cache'],
  ['postgres://app:hunt…', 'postgres://app:[redacted]…'],
  ['API_TOKEN="cut sho…', 'API_TOKEN="[redacted]'],
  [`\x1b[32mghp_${BODY}\x1b[0m`, '\x1b[32m[redacted]\x1b[0m'],
  [`before\n${PRIVATE_KEY}\nafter`, 'before\n[redacted]\nafter'],
  [`key: ${PRIVATE_KEY.slice(0, 90)}…`, 'key: [redacted]'],
  [`$ tail id\n${KEY_LINES}${fence('END')}\n$`, '$ tail id\n[redacted]\n$'],
];

const HARMLESS = [
  'fix the task-runner-configuration-loader and the risk-assessment',
  'pip install sk-learn-contrib-extras',
  'const token = await getToken(); interface A { password: string }',
  'MAX_TOKENS=4096 MONKEY=1 API_KEY=$API_KEY TOKEN="$(cat file)"',
  'if (token==null) return',
  'the bearer of bad news',
  'http://localhost:3000/users/@me and ssh://git@host:22/repo',
  'npm_config_registry and hf_hub_download',
  `commit ${'0123456789abcdef'.repeat(4)}`,
  `why is a file that starts with ${fence('BEGIN')} refused?`,
];

test.each(TOKENS)('redacts %s, whole or clipped', (token) => {
  expect(redact(`use ${token}, please`)).toBe('use [redacted], please');
  for (let length = 24; length < token.length; length++) expect(redact(clip(token, length))).toBe('[redacted]…');
});

test.each(IN_CONTEXT)('keeps the context of %j', (text, expected) => {
  expect(redact(text)).toBe(expected);
});

test.each([...TYPED, ...ARGUMENTS])('hides the secret in %j, alone or amid output', (marked) => {
  for (const text of [marked, `Starting\n${marked}\n$ ls`]) expect(redact(withSecrets(text))).toBe(withMarkers(text));
});

test.each([...HARMLESS, ...ORDINARY])('leaves %j alone', (text) => {
  expect(redact(text)).toBe(text);
});

test('a second pass changes nothing', () => {
  const random = seededRandom(1);
  const pieces = [
    ...TOKENS,
    ...IN_CONTEXT.flat(),
    ...HARMLESS,
    ...ORDINARY,
    ...[...TYPED, ...ARGUMENTS].map(withSecrets),
  ];
  for (let round = 0; round < 2000; round++) {
    const parts = Array.from({ length: 4 }, () => clip(random.pick(pieces), random.int(5, 120)));
    const once = redact(parts.join(random.pick([' ', '\n', ', '])));
    expect(redact(once)).toBe(once);
  }
});

test.each([
  ['Enter your API key:', 'tulip42\nSaved.', '[redacted]\nSaved.'],
  [`$ head id\n${fence('BEGIN')}\n${BODY}`, `${BODY}\n${BODY}`, '[redacted]'],
  ['Enter your API key: tulip', 'Saved.', 'Saved.'],
  ['Starting', 'Password: tulip', 'Password: tulip'],
])('after %j, the ending %j stands alone as %j', (before, ending, expected) => {
  expect(separableEnding(before, ending)).toBe(expected);
});

test('redactDeep reaches every string and keeps the rest', () => {
  const value = { list: [{ text: TOKENS[0] }, 1, null], flag: true };
  expect(redactDeep(value)).toEqual({ list: [{ text: '[redacted]' }, 1, null], flag: true });
  expect(value.list[0].text).toBe(TOKENS[0]);
});

test('takes a word of many megabytes', () => {
  const image = 'A'.repeat(8_000_000);
  expect(redact(image).length).toBe(image.length);
});
