import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, test } from 'vitest';
import { bodyOf, wholeHistory } from '../support/history.ts';
import { BASH, CLEAR, PROMPT, panePath, Sandbox } from '../support/sandbox.ts';

const numbers = (count) => Array.from({ length: count }, (_, index) => String(index + 1));

describe.concurrent.for([
  ['woken by the tty', 'on', 'on'],
  ['polled, with no archive', 'off', 'off'],
])('%s', ([, wake, archive]) => {
  const box = new Sandbox();
  let scripts = 0;

  beforeAll(async () => {
    await box.pane(BASH, { options: { '@panelog-wake': wake, '@panelog-archive': archive } });
    await box.start();
  });
  afterAll(() => box.close());

  /** A fresh shell that the daemon has already read, so that what follows is seen live. */
  async function openShell(expect) {
    const pane = await box.pane();
    await box.whenRead(pane);
    const kinds = async () => (await box.events(pane)).map(({ kind }) => kind);
    const ended = (count) =>
      expect
        .poll(async () => (await box.events(pane, 'command')).filter(({ meta }) => !meta.running).length)
        .toBe(count);
    const runScript = (source) => {
      const name = `script-${scripts++}`;
      writeFileSync(join(box.home, name), source);
      return box.type(pane, `bash ${name}`);
    };
    const snapshots = () => box.get(`${panePath(pane)}/snapshots`);
    return { pane, kinds, ended, runScript, snapshots };
  }

  test('a command is one event, revised when it ends', async ({ expect }) => {
    const { pane, ended } = await openShell(expect);
    await box.type(pane, 'head -n 1');
    await expect.poll(() => box.state(pane)).toMatchObject({ activity: 'running', headline: 'head -n 1' });
    const [started] = await box.events(pane);
    expect(started).toMatchObject({ kind: 'command', source: 'screen', historical: false, ts: expect.any(Number) });

    await box.type(pane, 'hello');
    await ended(1);
    const [done] = await box.events(pane);
    expect(done).toMatchObject({ id: started.id, order: started.order, ts: started.ts });
    expect(done.seq).toBeGreaterThan(started.seq);
    expect(await box.state(pane)).toMatchObject({ activity: 'idle' });
  });

  test('the same command three times is three events', async ({ expect }) => {
    const { pane, ended } = await openShell(expect);
    for (const count of [1, 2, 3]) {
      await box.type(pane, 'echo again');
      await ended(count);
    }
    expect(await box.texts(pane)).toEqual(['echo again', 'echo again', 'echo again']);
  });

  test('a long output is whole while scrollback holds it, and after a clear in the archive, or else at its ends', async ({
    expect,
  }) => {
    const { pane, ended, kinds } = await openShell(expect);
    await box.type(pane, 'seq 400');
    await ended(1);
    const [command] = await box.events(pane);
    expect(await bodyOf(box, pane, command)).toBe(numbers(400).join('\n'));

    await box.type(pane, CLEAR);
    await expect.poll(kinds).toContain('gap');
    const kept = (await bodyOf(box, pane, command)).split('\n');
    const ends = [...numbers(50), '… 300 lines left out …', ...numbers(400).slice(350)];
    expect(kept).toEqual(archive === 'on' ? numbers(400) : ends);

    await box.type(pane, 'seq 400');
    await expect.poll(async () => (await box.texts(pane)).at(-1)).toBe('seq 400');
    expect((await box.texts(pane, 'command')).filter((text) => text === 'seq 400')).toHaveLength(2);
  });

  test('a clear of a screen that never scrolled does not overwrite its commands', async ({ expect }) => {
    const { pane, ended, kinds } = await openShell(expect);
    await box.type(pane, 'echo first');
    await ended(1);
    await box.type(pane, CLEAR);
    await expect.poll(kinds).toContain('gap');
    await box.type(pane, 'echo second');
    await expect
      .poll(async () => (await box.texts(pane, 'command')).filter((text) => text !== CLEAR))
      .toEqual(['echo first', 'echo second']);
    expect(await bodyOf(box, pane, (await box.events(pane))[0])).toBe('first');
  });

  test('a long-running program gives coalesced output, and a stack trace is one error', async ({ expect }) => {
    const { pane, kinds, runScript } = await openShell(expect);
    await runScript(String.raw`
      step() { until rm "$TMUX_PANE.go" 2>/dev/null; do sleep 0.1; done; }
      echo listening; step
      printf 'GET /a 200\nGET /b 200\n'; step
      printf 'TypeError: x is not a function\n    at a (a.js:1:1)\n    at b (b.js:2:2)\nGET /c 500\n'; step`);
    const goOn = () => writeFileSync(join(box.home, `${pane}.go`), '');
    await expect.poll(() => box.texts(pane, 'output')).toEqual(['listening']);
    goOn();
    await expect
      .poll(async () => (await box.texts(pane, 'output')).join('\n'))
      .toBe('listening\nGET /a 200\nGET /b 200');
    goOn();
    await expect.poll(async () => (await kinds()).slice(-2)).toEqual(['error', 'output']);
    const [error, ...others] = await box.events(pane, 'error');
    expect([error.text, others]).toEqual(['TypeError: x is not a function', []]);
    expect(await bodyOf(box, pane, error)).toContain('at b (b.js:2:2)');
  });

  test.for([
    ['in place', String.raw`\e[H\e[2J\e[3J`],
    ['under its old copy', String.raw`\e[H\e[2J`],
  ])('a program that repaints %s on every resize logs each line once', async ([, wipe], { expect }) => {
    const { pane, runScript } = await openShell(expect);
    await runScript(`
      paint() { printf '${wipe}'; seq -f 'row %g' 80; echo "paint $((++paints))"; }
      read -r; trap paint WINCH; paint; while :; do sleep 0.05; done`);
    await expect.poll(() => box.state(pane)).toMatchObject({ activity: 'running' });
    await box.type(pane, '');
    for (const [index, width] of [60, 100, 70].entries()) {
      await expect.poll(async () => (await box.texts(pane, 'output')).join()).toContain(`paint ${index + 1}`);
      await box.tmux('resize-window', '-t', pane, '-x', String(width), '-y', String(width / 2 - 10));
    }
    await expect.poll(async () => (await box.texts(pane, 'output')).join()).toContain('paint 4');
    const bodies = await Promise.all((await box.events(pane, 'output')).map((event) => bodyOf(box, pane, event)));
    expect(bodies.join('\n').match(/row \d+/g)).toEqual(numbers(80).map((number) => `row ${number}`));
  });

  test('a full-screen program leaves no invented history, and load earlier says why', async ({ expect }) => {
    const { pane, snapshots } = await openShell(expect);
    await box.type(pane, String.raw`printf '\e[?1049h'; seq 500; read`);
    await expect
      .poll(async () => (await box.get(`${panePath(pane)}/snapshots/${(await snapshots()).at(-1).id}`)).lines)
      .toContain('500');
    await expect.poll(() => box.events(pane)).not.toEqual([]);
    const { events, end } = await wholeHistory(box, pane);
    expect(events.map(({ kind }) => kind)).toEqual(['command']);
    expect(end.reason).toBe('alternate_screen');
    expect(await box.get(`${panePath(pane)}/scrollback`)).toMatchObject({ lines: [], earlier: null });
  });

  test.for([
    ['yes or no', 'read -rp "Overwrite it? [y/N] "', 'y', { text: 'Overwrite it? [y/N]', options: ['y', 'n'] }, ['y']],
    [
      'password',
      'read -rsp "Password for db: " </dev/tty 2>/dev/tty; echo',
      'hunter2',
      { text: 'Password for db:', secret: true },
      [],
    ],
    [
      'menu',
      'echo Colour; select c in red green; do break; done',
      '2',
      { text: 'Colour', options: ['red', 'green'] },
      ['2: green'],
    ],
  ])(
    'a %s question makes the pane wait, and stays in the log',
    async ([, source, typed, question, answers], { expect }) => {
      const { pane, runScript, ended } = await openShell(expect);
      await runScript(`${source}\nread -rs; printf '\\e[A\\r\\e[J'`);
      await expect.poll(() => box.state(pane)).toMatchObject({ activity: 'waiting', question });
      await box.type(pane, typed);
      await expect.poll(() => box.state(pane)).toMatchObject({ activity: 'running', question: null });
      await box.type(pane, '');
      await ended(1);
      expect(await box.state(pane)).toMatchObject({ activity: 'idle', question: null });
      expect(await box.texts(pane, 'question')).toEqual([question.text]);
      expect(await box.texts(pane, 'answer')).toEqual(answers);
    },
  );

  test('a flood is marked as a gap, and the shell is followed after it', async ({ expect }) => {
    const { pane, kinds } = await openShell(expect);
    await box.type(pane, 'read; seq 200000');
    await expect.poll(kinds).toEqual(['command']);
    await box.type(pane, '');
    await box.shows(pane, `200000\n${PROMPT}`);
    await expect.poll(() => box.state(pane)).toMatchObject({ activity: 'idle' });
    await box.type(pane, 'echo after');
    await expect.poll(() => box.texts(pane, 'command')).toEqual(['read; seq 200000', 'echo after']);
    expect((await box.events(pane, 'gap')).map(({ meta }) => meta.reason)).toEqual(['overrun']);
  });

  test('a respawned pane keeps its log and carries on', async ({ expect }) => {
    const { pane, kinds } = await openShell(expect);
    await box.type(pane, 'seq 60; sleep 100');
    await expect.poll(kinds).toEqual(['command', 'output']);
    await box.tmux('respawn-pane', '-k', '-t', pane, BASH);
    await expect.poll(kinds).toEqual(['command', 'output', 'gap']);
    await box.shows(pane, PROMPT);
    await box.type(pane, 'echo reborn');
    await expect
      .poll(async () => (await box.events(pane, 'command')).map(({ text, meta }) => [text, meta.running]))
      .toEqual([
        ['seq 60; sleep 100', undefined],
        ['echo reborn', undefined],
      ]);
  });

  test('what a new pane prints at once is live, and a script has no prompts', async ({ expect }) => {
    const pane = await box.pane(
      `echo starting; printf 'Building... '; read -r _; printf 'Building... done\\n'; sleep 100`,
    );
    await expect.poll(() => box.events(pane)).toMatchObject([{ historical: false, ts: expect.any(Number) }]);
    await box.type(pane, '');
    await expect.poll(async () => (await box.texts(pane, 'output')).join()).toContain('Building... done');
  });

  test('a closed pane stays readable', async ({ expect }) => {
    const { pane, ended } = await openShell(expect);
    await box.type(pane, 'echo last words');
    await ended(1);
    await box.tmux('kill-pane', '-t', pane);
    await expect.poll(() => box.state(pane)).toMatchObject({ closed: true });
    expect(await bodyOf(box, pane, (await box.events(pane))[0])).toBe('last words');
  });
});
