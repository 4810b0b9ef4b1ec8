import { describe, expect, test } from 'vitest';
import { digestOf } from '../../src/log/digest.ts';
import { playScript } from './simulation.ts';
import { WAITS } from './world/pane.ts';

/** Plays a script with short ways to see the pane, and to have its job print something and then wait. */
function play(script, options) {
  return playScript(async (simulation) => {
    const { shell, daemon, clock } = simulation;
    const digest = () => digestOf(daemon.pane);
    const texts = (kind) => daemon.pane.record.log.events.flatMap((event) => (event.kind === kind ? event.text : []));
    async function show(text, wait = WAITS.busy, ms = 1000) {
      shell.pane.write(text);
      shell.pane.job.wait = wait;
      await clock.sleep(ms);
      return digest();
    }
    await script({ ...simulation, digest, texts, show });
  }, options);
}

describe.for([
  ['woken by the tty', true],
  ['polled', false],
])('%s', ([, hasWakeUps]) => {
  test.for([
    ['Wie heißt du: ', WAITS.line, { text: 'Wie heißt du:' }],
    ['Geheimzahl: ', WAITS.password, { text: 'Geheimzahl:', secret: true }],
    ['package name: (tea) ', WAITS.keys, { text: 'package name: (tea)' }],
    ['(Pdb) ', WAITS.keys, { text: '(Pdb)' }],
    ['? Which tea (Use arrow keys)\n❯ Green\n  Black', WAITS.keys, { text: 'Which tea', options: ['Green', 'Black'] }],
  ])('%j is one question, until the program goes on', ([text, wait, question]) =>
    play(
      ({ shell, show, texts }) =>
        shell.run('brew', async () => {
          expect(await show(text, wait)).toMatchObject({ need: 'waiting', question });
          expect(await show('\nsteeping\nstirring\nserving\n')).toMatchObject({ need: 'working' });
          expect(texts('question')).toEqual([question.text]);
        }),
      { hasWakeUps },
    ),
  );
});

test('what is typed after a question is its answer, and no new question', () =>
  play(({ shell, show, texts }) =>
    shell.run('brew', async () => {
      const { question } = await show('Adresse: ', WAITS.line);
      for (const typed of ['Note', ': ', 'http://tea'])
        expect((await show(typed, WAITS.line)).question).toEqual(question);
      await show('\n');
      expect([texts('question'), texts('answer')]).toEqual([['Adresse:'], ['Note: http://tea']]);
    }),
  ));

test.for([
  ['Overwrite it? [y/N]', 'y'],
  ['Overwrite it? [y/N]', ''],
  ['Adresse:', 'tea'],
])('%j, answered with %j, is not asked again when its script reads once more', ([question, answer]) =>
  play(({ shell, show, texts }) =>
    shell.run('bash brew.sh', async () => {
      await show(`${question} `, WAITS.line);
      await show(`${answer}\n`);
      expect(await show('', WAITS.line, 10_000)).toMatchObject({ question: null });
      expect(texts('question')).toEqual([question]);
    }),
  ),
);

test('a question on a line of its own is asked, though it comes at once after an answer', () =>
  play(({ shell, show, texts }) =>
    shell.run('brew', async () => {
      await show('Adresse: ', WAITS.line);
      await show('tea\nWie heißt du?\n', WAITS.line);
      expect(texts('question')).toEqual(['Adresse:', 'Wie heißt du?']);
    }),
  ));

test('the prompt that follows a key with no echo is no answer', () =>
  play(async ({ shell, show, texts }) => {
    await shell.run('brew', () => show('Weiter? ', WAITS.keys));
    await shell.run('true', () => {});
    expect([texts('question'), texts('answer')]).toEqual([['Weiter?'], []]);
  }));

test('an answer that comes between a capture and the look at the terminal is not lost', () =>
  play(({ shell, show, texts, machine, daemon }) =>
    shell.run('brew', async () => {
      await show('Tee: ', WAITS.line);
      machine.readTerminal = async () => (await show('grün\n', WAITS.busy, 0)) && WAITS.busy;
      await daemon.pane.refresh();
      await daemon.pane.refresh();
      expect(texts('answer')).toEqual(['grün']);
    }),
  ));

test('a program that starts or stops reading without a word is still followed', () =>
  play(({ shell, show, clock, digest }) =>
    shell.run('unlock', async () => {
      expect((await show('Geheimzahl: ', WAITS.busy, 3000)).need).toBe('working');
      for (const [wait, ms, need] of [
        [WAITS.password, 120_000, 'waiting'],
        [WAITS.busy, 4000, 'working'],
      ]) {
        shell.pane.job.wait = wait;
        await clock.sleep(ms);
        expect(digest().need).toBe(need);
      }
    }),
  ));

test('a pane that stays as it is costs ever fewer looks, and a log that is followed costs none', () =>
  play(({ shell, show, machine, clock }) =>
    shell.run('serve', async () => {
      for (let line = 0; line < 10; line++) await show(`GET /${line}\n`);
      expect(machine.terminalReads).toBe(0);
      await show('Building: ', WAITS.busy, 60_000);
      const reads = machine.terminalReads;
      await clock.sleep(300_000);
      expect(machine.terminalReads - reads).toBeLessThanOrEqual(3);
    }),
  ));

test('a REPL is idle at its prompt, also with a line begun', () =>
  play(({ shell, show, texts }) =>
    shell.run('python3', async () => {
      for (const text of ['Python 3\n>>> ', 'name: ']) expect((await show(text, WAITS.keys)).activity).toBe('idle');
      expect(texts('question')).toEqual([]);
    }),
  ));

test('a server that has crashed has failed until it recovers, or is read', () =>
  play(({ shell, show, daemon, digest }) =>
    shell.run('nodemon', async () => {
      const crash = async () => (await show('Error: no tea\n[nodemon] app crashed - waiting\n', WAITS.busy, 3000)).need;
      expect((await show('Error: one bad request\n', WAITS.busy, 3000)).need).toBe('working');
      expect(await crash()).toBe('failed');
      expect((await show('[nodemon] restarting\n')).need).toBe('working');
      expect(await crash()).toBe('failed');
      daemon.pane.markSeen(digest().events_seq);
      expect(digest().need).toBe('working');
    }),
  ));

test('a crash is seen in a line that wraps', () =>
  play(({ shell, show }) =>
    shell.run('nodemon', async () => {
      const crash = `[nodemon] app crashed - waiting for ${'file '.repeat(40)}changes\n`;
      expect((await show(crash, WAITS.busy, 3000)).need).toBe('failed');
    }),
  ));

test('a dead pane has its exit status, once', () =>
  play(async ({ shell, clock, digest, texts }) => {
    shell.pane.exitCode = 3;
    for (const text of ['\n', 'Pane is dead']) {
      shell.pane.write(text);
      await clock.sleep(1000);
    }
    expect(digest()).toMatchObject({ need: 'failed', failures: [{ text: 'The program ended (exit 3)' }] });
    expect(texts('notice')).toHaveLength(1);
  }));

test.for([
  ['a program', 1],
  ['nothing', 0],
])('a pane that closes with %s running has %i gaps', ([, gaps]) =>
  play(async ({ shell, machine, clock, texts }) => {
    const close = async () => {
      await shell.rest();
      machine.closePane();
      await clock.sleep(1000);
    };
    await (gaps > 0 ? shell.run('make', close) : close());
    expect(texts('gap')).toEqual(Array(gaps).fill(expect.stringContaining('last lines may be missing')));
  }),
);

describe('at the desk', () => {
  /** A command fails just after its Enter, in front of a client. Gives the pane's need then, and after `act`. */
  async function needsAround(act, { panes = ['%0'], options = {}, hasOther = false, before = () => {} } = {}) {
    const needs = [];
    await play(async ({ shell, machine, clock, digest, daemon }) => {
      const [client, other] = [7, 8].map((pid) => ({ pid, sessionId: '$0', keyAt: null, isFocused: true, panes }));
      Object.assign(machine, { clients: hasOther ? [client, other] : [client], options });
      const press = (who = client) => {
        who.keyAt = Math.floor(clock.date() / 1000);
        machine.lastKeys.set(who.sessionId, who.keyAt);
        return who;
      };
      const leave = (who = client) => machine.clients.splice(machine.clients.indexOf(who), 1);
      await clock.sleep(3000);
      await shell.run('make', async () => {
        press();
        await before({ press, leave, other, clock });
        await shell.print(['make: *** No rule']);
      });
      await clock.sleep(1200);
      needs.push(digest().need);
      const openFeed = () => daemon.store.subscribe(() => {}, { paneId: '%0', isViewing: true });
      act({ press, leave, openFeed });
      await clock.sleep(5000);
      needs.push(digest().need);
    });
    return needs;
  }

  async function otherDetaches({ press, leave, other, clock }) {
    await clock.sleep(1500);
    leave(press(other));
    await clock.sleep(3000);
  }

  test.for([
    ['a key reads what had ended', 'idle', ({ press }) => press(), {}],
    ['so does the key that leaves the window', 'idle', ({ press }) => Object.assign(press(), { panes: ['%9'] }), {}],
    ['and the key that detaches', 'idle', ({ press, leave }) => press() && leave(), {}],
    ['also beside another client', 'idle', ({ press, leave }) => press() && leave(), { hasOther: true }],
    ['a lost connection is no key', 'failed', ({ leave }) => leave(), {}],
    [
      "nor is another client's earlier one",
      'failed',
      ({ leave }) => leave(),
      { hasOther: true, before: otherDetaches },
    ],
    ['what ends after the last key stays unread', 'failed', () => {}, {}],
    ['losing the focus is no key', 'failed', ({ press }) => Object.assign(press(), { isFocused: false }), {}],
    ['a key in another window reads nothing', 'failed', ({ press }) => press(), { panes: ['%9'] }],
    ['a key in the popup reads nothing', 'failed', ({ press, openFeed }) => openFeed() && press(), {}],
    ['the option turns it off', 'failed', ({ press }) => press(), { options: { '@panelog-read-at-desk': 'off' } }],
  ])('%s', async ([, need, act, setting]) => {
    expect(await needsAround(act, setting)).toEqual(['failed', need]);
  });
});
