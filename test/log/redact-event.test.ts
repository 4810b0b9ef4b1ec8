import { expect, test } from 'vitest';
import { redactEvent } from '../../src/log/redact-event.ts';

const logOf = (...rows) =>
  rows.map(([kind, text, rest], at) => ({ id: `e${at}`, order: `${at}`, kind, text, ...rest }));
const answersIn = (events) =>
  events.filter(({ kind }) => kind === 'answer').map((one) => redactEvent(one, events).text);

test.each(['What is your API key?', 'Which password should the admin get?', 'GitHub token?', 'Enter the 2FA code'])(
  'hides the answer to %j, and its body',
  (question) => {
    const events = logOf(['question', question], ['answer', 'tulip', { body: 'tulip' }]);
    expect(redactEvent(events[1], events)).toMatchObject({ text: '[redacted]', body: '[redacted]' });
    expect(redactEvent(events[0], events).text).toBe(question);
  },
);

test.each([
  ['What is your name?', 'Ann'],
  ['Which primary key?', 'id'],
  ['Token file:', 'a.json'],
  ['Which password manager?', 'pass'],
  ['How many tokens?', '500'],
  ['Save the password? [y/N]', 'y', ['y', 'n']],
  ['Where should the token be kept?', '2: Keychain', ['File', 'Keychain']],
])('keeps the answer to %j', (question, answer, options) => {
  expect(answersIn(logOf(['question', question, { meta: { options } }], ['answer', answer]))).toEqual([answer]);
});

test('of questions asked together, goes by the one that an answer names, and else by all', () => {
  const asked = [
    ['question', 'Your password?'],
    ['question', 'Your name?'],
  ];
  const naming = (question) => ({ meta: { question } });
  const named = logOf(...asked, ['answer', 'tulip', naming('e0')], ['answer', 'Ann', naming('e1')]);
  expect(answersIn(named)).toEqual(['[redacted]', 'Ann']);
  const later = logOf(...asked, ['answer', 'tulip'], ['question', 'Colour?'], ['answer', 'red']);
  expect(answersIn(later)).toEqual(['[redacted]', 'red']);
});
