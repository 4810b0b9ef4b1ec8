import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bodyOf, wholeHistory } from '../support/history.ts';
import { BASH, CLEAR, PROMPT, panePath, sandbox } from '../support/sandbox.ts';

const range = (from, to) => Array.from({ length: to - from + 1 }, (_, index) => from + index);
const commandsIn = (events) => events.filter(({ kind }) => kind === 'command').map(({ text }) => text);

/** Runs commands as fast as bash takes them. A readline macro types each only when its prompt is there. */
async function runAll(box, pane, commands) {
  for (let from = 0; from < commands.length; from += 500) {
    const batch = commands.slice(from, from + 500);
    writeFileSync(join(box.home, 'inputrc'), `"\\C-o": "${batch.map((command) => `${command}\\r`).join('')}"`);
    await box.type(pane, 'bind -f inputrc');
    await box.shows(pane, /inputrc\n.*\$\s*$/);
    await box.tmux('send-keys', '-t', pane, 'C-o');
    await box.shows(pane, batch.at(-1));
  }
}

const echoes = (from, to) => range(from, to).map((number) => `echo n${number}.`);
const withoutSetUp = (commands) => commands.filter((text) => text !== 'bind -f inputrc');

test('3,000 commands page back exactly once each, through a resize and while the pane prints', async () => {
  const box = sandbox();
  const pane = await box.pane(BASH, { options: { 'history-limit': 50_000 } });
  await runAll(box, pane, echoes(1, 2000));
  await box.start();
  const seeded = await box.events(pane);
  expect(seeded).toHaveLength(300);
  expect(seeded.every(({ historical, source, ts }) => historical && source === 'scrollback' && ts === null)).toBe(true);
  expect(await box.state(pane)).toMatchObject({ unread: 0 });

  await runAll(box, pane, echoes(2001, 3000));
  await expect.poll(async () => (await box.texts(pane)).at(-1)).toBe('echo n3000.');
  const log = await box.get(`${panePath(pane)}/events`);
  expect(log.events).toHaveLength(300);
  expect(log.events_seq).toBeGreaterThanOrEqual(1300);

  await box.type(
    pane,
    'while echo "tick $((++n)) of a line that is long enough to be wrapped anew"; do sleep 0.01; done',
  );
  const betweenPages = (page) =>
    page % 5 === 0 && box.tmux('resize-window', '-t', pane, '-x', String(30 + page * 3), '-y', String(10 + page));
  const { events, end } = await wholeHistory(box, pane, { limit: 150, betweenPages });

  expect(withoutSetUp(commandsIn(events)).filter((text) => text.startsWith('echo'))).toEqual(echoes(1, 3000));
  expect(events.map(({ order }) => order)).toEqual(events.map(({ order }) => order).sort());
  expect(events.filter(({ kind }) => kind === 'gap')).toEqual([]);
  expect(end.reason).toBe('start');

  const agedOut = events.find(({ id }) => id === seeded[0].id);
  expect(agedOut).toMatchObject({ text: seeded[0].text, seq: 0 });
  expect(await bodyOf(box, pane, agedOut)).toBe(agedOut.text.slice(5));
});

test('raw scrollback pages back to the oldest line, and says that tmux dropped the rest', async () => {
  const box = sandbox();
  const pane = await box.pane(BASH, { options: { 'history-limit': 5000 } });
  await box.type(pane, 'seq 7000');
  await box.shows(pane, '7000\n');
  await box.start();

  let lines = [];
  let page = { earlier: '' };
  while (page.earlier !== null) {
    page = await box.get(`${panePath(pane)}/scrollback?lines=700&before=${page.earlier}`);
    lines = [...page.lines, ...lines];
  }
  expect(lines.join('\n')).toBe(await box.tmux('capture-pane', '-p', '-S', '-', '-E', '-1', '-t', pane));
  expect(page.end).toMatchObject({ reason: 'trimmed', message: expect.stringContaining('history-limit') });
});

test('bootstrap reads the main screen under a full-screen program, and live capture does not restate it', async () => {
  const box = sandbox();
  const pane = await box.pane();
  await runAll(box, pane, [...echoes(1, 30), 'ls /missing']);
  await box.type(pane, 'seq 100 | less');
  await box.shows(pane, /^1\n2\n/);
  await box.start();
  const before = await box.events(pane);
  expect(withoutSetUp(commandsIn(before))).toEqual([...echoes(1, 30), 'ls /missing', 'seq 100 | less']);
  expect(before.find(({ kind }) => kind === 'error').text).toContain('/missing');

  await box.tmux('send-keys', '-t', pane, 'q');
  await box.shows(pane, PROMPT);
  await box.type(pane, 'echo live');
  await expect.poll(async () => (await box.texts(pane)).at(-1)).toBe('echo live');
  const after = await box.events(pane);
  expect(after.slice(0, -1).map(({ id }) => id)).toEqual(before.map(({ id }) => id));
  expect(after.at(-2).meta.running).toBeUndefined();
});

test('a pane that was narrowed under a full-screen program does not double its history afterwards', async () => {
  const box = sandbox();
  const pane = await box.pane();
  const commands = range(1, 60).map((number) => `echo n${number}. ${'wide '.repeat(10)}end`);
  await runAll(box, pane, commands);
  await box.type(pane, 'seq 100 | less');
  await box.shows(pane, /^1\n2\n/);
  await box.tmux('resize-window', '-t', pane, '-x', '40');
  await box.start();
  const before = await box.texts(pane, 'command');

  await box.tmux('send-keys', '-t', pane, 'q');
  await box.shows(pane, PROMPT);
  await expect.poll(() => box.state(pane)).toMatchObject({ activity: 'idle' });
  await box.type(pane, 'echo live');
  await expect.poll(() => box.texts(pane, 'command')).toEqual([...before, 'echo live']);
});

test('a program with no shell gives output and errors, in the log and in pages', async () => {
  const box = sandbox();
  const script = `seq -f 'line %g' 900; echo 'ERROR disk is full'; seq -f 'line %g' 901 1200; exec sleep 100`;
  const pane = await box.pane(script, { options: { '@panelog-max-events': 3 } });
  await box.shows(pane, 'line 1200');
  await box.start();

  const { events } = await wholeHistory(box, pane, { limit: 2 });
  expect(events.filter(({ kind }) => kind === 'error').map(({ text }) => text)).toEqual(['ERROR disk is full']);
  expect(events.reduce((lines, { meta }) => lines + meta.lines, 0)).toBe(1201);
  expect(await box.state(pane)).toMatchObject({ tool: 'other', activity: 'running', headline: 'sleep' });
});

test('with no archive, a cursor from before a clear says so', async () => {
  const box = sandbox();
  const pane = await box.pane(BASH, { options: { '@panelog-max-events': 5, '@panelog-archive': 'off' } });
  await runAll(box, pane, echoes(1, 40));
  await box.start();
  const { earlier } = await box.get(`${panePath(pane)}/events`);
  await box.type(pane, CLEAR);
  await expect.poll(() => box.texts(pane, 'gap')).toHaveLength(1);
  expect(await box.get(`${panePath(pane)}/earlier?before=${earlier}`)).toMatchObject({
    events: [],
    earlier: null,
    end: { reason: 'cleared' },
  });
});
