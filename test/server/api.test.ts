import { once } from 'node:events';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { openStream } from '../support/history.ts';
import { panePath, Sandbox, until } from '../support/sandbox.ts';

const box = new Sandbox();
let pane = '';

beforeAll(async () => {
  pane = await box.pane();
  await box.start();
});
afterAll(() => box.close());

const anonymous = (path, init) => fetch(new URL(path, box.url), init);
const commandsIn = (messages) =>
  messages.filter(({ type, data }) => type === 'event' && !data.event.meta.running).map(({ data }) => data.event.text);

async function run(command, target = pane) {
  await box.type(target, command);
  await until(async () =>
    expect((await box.events(target)).at(-1)).toSatisfy((last) => last?.text === command && !last.meta.running),
  );
}

async function pairedCookie() {
  const response = await anonymous('api/pair', { method: 'POST', body: JSON.stringify({ token: box.token }) });
  return response.headers.get('set-cookie');
}

describe('the log', () => {
  test('`after` gives what changed, and `seen` moves the read position', async () => {
    await run('echo before');
    const { events_seq, log_id } = await box.get(`${panePath(pane)}/events`);
    await run('echo after');
    const { events } = await box.get(`${panePath(pane)}/events?after=${events_seq}&log_id=${log_id}`);
    expect(events.map(({ text }) => text)).toEqual(['echo after']);

    await box.post(`${panePath(pane)}/seen`, { seq: events_seq, log_id });
    expect(await box.state(pane)).toMatchObject({ unread: 1 });
  });

  test('a snapshot keeps a screen, in colour, that was since drawn over', async () => {
    await run(String.raw`printf '\e[31m%s\e[0m\n' fleeting`);
    const { id } = (await box.get(`${panePath(pane)}/snapshots`)).at(-1);
    await run('seq 100');
    const snapshot = await box.get(`${panePath(pane)}/snapshots/${id}`);
    expect(snapshot.lines).toContain('fleeting');
    expect(snapshot.styled.join()).toContain('\x1b[31mfleeting');
  });

  test('`panelog log` prints it, and follows it', async () => {
    const own = await box.pane();
    await box.whenRead(own);
    await run('echo printed', own);
    expect((await box.panelog(['log', own])).stdout).toMatch(/^\d\d:\d\d:\d\d {2}command +echo printed$/);
    expect(JSON.parse((await box.panelog(['log', own, '--json'])).stdout).events).toEqual(await box.events(own));

    const following = box.panelog(['log', own, '--follow', '--json']);
    await once(following.stdout, 'data');
    await run('echo followed', own);
    await box.tmux('kill-pane', '-t', own);
    const { stdout, exitCode } = await following;
    expect([exitCode, ...new Set(stdout.split('\n').map((line) => JSON.parse(line).text))]).toEqual([
      0,
      'echo printed',
      'echo followed',
    ]);
  });
});

describe('the stream', () => {
  test.for(['GET', 'POST'])('%s starts at once, unbuffered, and carries events and panes', async (method) => {
    const { response, messages, close } = await openStream(box, '', { method });
    expect(response.headers.get('x-accel-buffering')).toBe('no');
    await expect.poll(() => messages[0]).toMatchObject({ type: 'status', data: { stale: false } });
    await run(`echo ${method}`);
    await expect.poll(() => commandsIn(messages)).toEqual([`echo ${method}`]);
    expect(messages.at(-1)).toMatchObject({ type: 'pane', data: { pane_id: pane } });
    close();
  });

  test('resumes exactly from a cursor, as does the long poll', async () => {
    const first = await openStream(box);
    await run('echo 1');
    await expect.poll(() => commandsIn(first.messages)).toEqual(['echo 1']);
    first.close();
    const cursor = first.messages.at(-1).id;
    await run('echo 2');

    const second = await openStream(box, '', { headers: { 'last-event-id': cursor } });
    await run('echo 3');
    await expect.poll(() => commandsIn(second.messages)).toEqual(['echo 2', 'echo 3']);
    second.close();

    const missed = await box.get(`api/poll?cursor=${cursor}`);
    expect(commandsIn(missed.messages)).toEqual(['echo 2', 'echo 3']);
    const held = box.get(`api/poll?cursor=${missed.cursor}`);
    await run('echo 4');
    expect((await held).messages).not.toEqual([]);
  });

  test('a cursor from another run gets a reset', async () => {
    const { messages, close } = await openStream(box, '?cursor=0123456789ab-5');
    await expect.poll(() => messages[0]).toMatchObject({ type: 'reset', data: { pane_id: null } });
    close();
  });

  test('`pane` leaves out the events of other panes', async () => {
    const other = await box.pane();
    await box.whenRead(other);
    const { messages, close } = await openStream(box, `?pane=${pane.slice(1)}`);
    await run('echo elsewhere', other);
    await run('echo here');
    await expect.poll(() => commandsIn(messages)).toEqual(['echo here']);
    close();
  });

  test('rotating the token ends open streams and old cookies; a restart does not', async () => {
    const headers = { cookie: (await pairedCookie()).split(';')[0] };
    const { url } = box;
    await box.panelog(['stop']);
    await box.start();
    expect([box.url, (await anonymous('api/state', { headers })).status]).toEqual([url, 200]);

    const { ended } = await openStream(box);
    const { stdout: token } = await box.panelog(['token', '--rotate']);
    await ended;
    expect((await anonymous('api/state', { headers })).status).toBe(401);
    expect((await box.request('api/state')).status).toBe(401);
    expect((await box.panelog(['token'])).stdout).toBe(token);
    expect(JSON.parse((await box.panelog(['status', '--json'])).stdout)).toMatchObject({ running: true, url });
    box.token = token;
    expect((await box.request('api/state')).status).toBe(200);
  });
});
