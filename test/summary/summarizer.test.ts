import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { processBirth } from '../../src/process/vitals.ts';
import { Summarizer } from '../../src/summary/summarizer.ts';
import { recordedPane } from '../support/records.ts';
import { sandbox } from '../support/sandbox.ts';

function eventsOf(...commands) {
  const { record, log } = recordedPane();
  for (const command of commands) log('command', command);
  return record.log.events;
}

test('it keeps twelve clean lines of what the command prints', async () => {
  const command = String.raw`printf '\n- one\r\n2. \033[31mtwo\033[0m\n'; seq 20`;
  const { milestones, generated } = await new Summarizer().summarize(command, eventsOf('make'));
  expect(generated).toBe(true);
  expect(milestones.map(({ text }) => text).join()).toBe('one,two,1,2,3,4,5,6,7,8,9,10');
});

test('its input is the newest events, redacted and bounded', async () => {
  const file = join(sandbox().folder, 'input');
  const old = Array.from({ length: 200 }, (_, index) => `old${index} ${'x'.repeat(400)}`);
  await new Summarizer().summarize(`tee ${file}`, eventsOf(...old, 'API_TOKEN=hunter2 deploy'));

  const input = readFileSync(file, 'utf8');
  expect(input).toMatch(/old199 x+\ncommand: API_TOKEN=\[redacted\] deploy\n$/);
  expect(input.length).toBeLessThan(25_000);
});

test('the same content runs the command once, until it is forgotten', async () => {
  const file = join(sandbox().folder, 'runs');
  const summarizer = new Summarizer();
  const count = async (command) =>
    (await summarizer.summarize(`echo >>${file}; wc -l <${file}`, eventsOf(command))).milestones[0].text;

  expect(await Promise.all([count('make'), count('make')])).toEqual(['1', '1']);
  expect([await count('ls'), await count('make')]).toEqual(['2', '1']);
  summarizer.forget();
  expect(await count('make')).toBe('3');
});

test.each([
  ['', /not set/],
  ['echo no such model >&2; exit 3', /exit 3.*no such model/],
  ['true', /printed nothing/],
  ['yes', /failed/],
])('"%s" leaves the built-in summary, and says why', async (command, reason) => {
  expect(await new Summarizer().summarize(command, eventsOf('make'))).toMatchObject({
    generated: false,
    milestones: [{ text: 'make' }],
    fallback_reason: expect.stringMatching(reason),
  });
});

test('a failure is not cached', async () => {
  const file = join(sandbox().folder, 'tried');
  const summarizer = new Summarizer();
  const attempt = () => summarizer.summarize(`cat ${file} || echo done >${file}`, eventsOf('make'));
  expect([(await attempt()).generated, (await attempt()).generated]).toEqual([false, true]);
});

test('a time-out ends all that the command started', async () => {
  const file = join(sandbox().folder, 'pid');
  const summary = await new Summarizer(1000).summarize(`sleep 60 & echo $! >${file}; wait`, eventsOf('make'));
  expect(summary).toMatchObject({ generated: false, fallback_reason: 'The summarizer took more than 1 s.' });
  await expect.poll(() => processBirth(Number(readFileSync(file, 'utf8')))).toBeNull();
});
