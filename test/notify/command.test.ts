import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { NotifyCommand } from '../../src/notify/command.ts';
import { sandbox } from '../support/sandbox.ts';

const message = { pane_id: '%3', title: `it's "$HOME" is waiting`, body: '$(echo ran); 続けますか?' };

async function notify(notifyCommand, { url = '', timeoutMs } = {}) {
  const errors = [];
  await new NotifyCommand(
    () => ({ notifyCommand, url }),
    (error) => errors.push(error),
    timeoutMs,
  ).send({ message });
  return errors;
}

test('the message is in variables as it is, with a link to its pane', async () => {
  const file = join(sandbox().home, 'heard');
  const command = `printf '%s\\n' "$PANELOG_PANE_ID" "$PANELOG_TITLE" "$PANELOG_BODY" "$PANELOG_URL" >'${file}'`;
  expect(await notify(command, { url: 'https://example.org/panelog' })).toEqual([]);
  expect(readFileSync(file, 'utf8')).toBe(
    `%3\n${message.title}\n${message.body}\nhttps://example.org/panelog/#/pane/3\n`,
  );
});

test('a failure is logged with its last words', async () => {
  expect(await notify('echo no network >&2; exit 6')).toEqual(['@panelog-notify-command failed (exit 6). no network']);
});

test('a pipeline that hangs is ended at the deadline', async () => {
  expect(await notify('sleep 600 | cat', { timeoutMs: 100 })).toEqual([
    '@panelog-notify-command took more than 0.1 s.',
  ]);
});
