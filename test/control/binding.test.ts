import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'vitest';
import { draw } from '../../src/control/tty.ts';
import { deliver } from '../../src/tmux/keyboard.ts';
import { screenOf } from '../screen/agent/draw.ts';
import { BASH, PROMPT, until } from '../support/sandbox.ts';
import { questionOf, sharedDaemon } from './support.ts';

const { box, open, recorder, act } = sharedDaemon();
const allow = ['input'];
const send = (pane, body) => act(pane, 'send', body);
const typeAtDesk = (pane, text) => box.tmux('send-keys', '-t', pane, '-l', text);
const CHANGED = { status: 409, code: 'question_changed' };

async function shellRunning(command) {
  const pane = await open(BASH, { allow, shows: PROMPT });
  await box.type(pane, command);
  return pane;
}

describe.concurrent('the wrong question', () => {
  test('input for the first file, or for no question, does not reach the second', async ({ expect }) => {
    for (const name of ['a', 'b']) writeFileSync(join(box.home, name), '');
    const pane = await shellRunning('rm -i a b');
    const { id } = await questionOf(box, pane, /\ba\b/);
    await box.type(pane, 'y');
    await box.shows(pane, /\bb.?\? *$/m);

    for (const address of [{ question: id }, { no_question: true }]) {
      for (const input of [{ text: 'y' }, { keys: ['Enter'] }]) {
        expect(await send(pane, { ...input, ...address })).toMatchObject(CHANGED);
      }
    }
    expect(await send(pane, { text: 'y', question: id, no_question: true })).toMatchObject({ status: 400 });
    expect(existsSync(join(box.home, 'b'))).toBe(true);
  });

  test.for([
    ['read -r', { keys: ['Enter', 'Enter'] }, CHANGED, ''],
    ['read -r', { text: 'y\n' }, { status: 200 }, 'y'],
    ['read -rn1', { text: 'y' }, { status: 200, taken: true }, 'y'],
    [
      'read -rn1',
      { text: 'yes' },
      { message: 'The program acted on the first character, so the rest was not sent.' },
      'y',
    ],
  ])('%s: nothing of %j is left over for the next question', async ([read, input, reply, got], { expect }) => {
    const pane = await shellRunning(`for n in 1 2; do ${read} -p 'Go on? [y/N] ' a; echo; echo "got $n:$a."; done`);
    const { id } = await questionOf(box, pane, /^Go on/);
    expect(await send(pane, { ...input, question: id })).toMatchObject(reply);
    await box.type(pane, 'n');
    await box.shows(pane, new RegExp(`got 1:${got}\\.\\n.*got 2:n\\.`, 's'));
  });

  test('a second line is refused', async ({ expect }) => {
    const pane = await shellRunning(`read -p 'Go on? [y/N] '`);
    const { id } = await questionOf(box, pane, /^Go on/);
    expect(await send(pane, { text: 'y\ny', question: id })).toMatchObject({ status: 409, code: 'unsafe' });
  });

  test.runIf(process.platform === 'linux')(
    'nothing is typed ahead of a question that is still to come',
    async ({ expect }) => {
      const pane = await shellRunning(`echo busy; sleep 600; read -p 'Go on? [y/N] '`);
      await box.shows(pane, /^busy/m);
      for (const input of [{ text: 'y' }, { keys: ['Enter'] }]) {
        expect(await send(pane, { ...input, no_question: true })).toMatchObject({ status: 409, code: 'unsafe' });
      }
      expect(await send(pane, { keys: ['C-c'], no_question: true })).toEqual({ status: 200, taken: true });
    },
  );

  test('Enter is not pressed in a menu of an unknown kind that ignores the text', async ({ expect }) => {
    const file = join(box.home, 'unknown-menu');
    const menu = `printf 'Trust it\\r\\n [Trust]  Leave\\r\\nenter continue, esc back'`;
    const pane = await open(`stty raw -echo; ${menu}; exec cat >${file}`, { allow, shows: 'esc back' });
    const { exitCode } = await box.panelog(['send', pane, '--text', 'hello']);
    await typeAtDesk(pane, '.');
    await until(() => expect(readFileSync(file, 'utf8')).toMatch(/^(hello)?\.$/));
    expect(exitCode).toBe(1);
  });

  test('tmux itself holds a key back from a screen that has changed', async ({ expect }) => {
    const { pane, received } = await recorder();
    const landmarks = (row) => ({ screen: screenOf([row]), rows: [0], cursor: ['x', 'y'] });
    const press = (typed, row) => deliver(box.socket, pane, { typed }, landmarks(row));
    expect([await press('a', 'other▮'), await press('b', 'read▮y'), await press('c', 'ready▮')]).toEqual([
      'changed',
      'changed',
      null,
    ]);
    expect(await received()).toBe('c');
  });

  test('any row can be a landmark', async ({ expect }) => {
    const rows = [`#{pane_id} #(id) a,b} %H \\ [x]* 'q' ;`, '╭──── 日本語 🛒 é ────╮', '  ❯ 1. Yes'];
    writeFileSync(join(box.home, 'rows'), `${rows.join('\n')}\n`);
    const pane = await open('cat rows; exec sleep 600', { shows: 'Yes' });
    const landmarks = { screen: screenOf([...rows, '▮']), rows: [0, 1, 2], cursor: ['x'] };
    expect(await deliver(box.socket, pane, { typed: 'a' }, landmarks)).toBeNull();
  });
});

describe.concurrent('what was already typed', () => {
  test.for(['read -r', 'read -er'])('%s: an option does not join an answer from the desk', async (read, { expect }) => {
    const pane = await shellRunning(`${read} -p 'Drop the table? [y/N] ' a; echo "got $a."`);
    const { id } = await questionOf(box, pane, /^Drop/);
    await typeAtDesk(pane, 'y');
    await box.shows(pane, /^Drop.* y$/m);

    const no = { question: id, option: 1 };
    const refused = { status: 409, code: 'already_typed', typed: 'y' };
    expect(await send(pane, no)).toMatchObject(refused);
    expect(await send(pane, { ...no, if_typed: 'replace', typed: 'something else' })).toMatchObject(refused);
    expect(await send(pane, { ...no, if_typed: 'replace', typed: 'y' })).toEqual({ status: 200, taken: true });
    await box.shows(pane, 'got n.');
  });

  test.for([
    ['--replace', 'echo new', /^new$/m],
    ['--append', ' new', /^old new$/m],
  ])('a command at the prompt is refused, and then taken with %s', async ([flag, text, output], { expect }) => {
    const pane = await open(BASH, { allow, shows: PROMPT });
    await typeAtDesk(pane, 'echo old\x01');
    await box.shows(pane, 'echo old');
    expect(await send(pane, { text, no_question: true })).toMatchObject({ status: 409, typed: 'echo old' });
    expect(await box.panelog(['send', pane, '--no-question', flag, `--text=${text}`])).toMatchObject({ exitCode: 0 });
    await box.shows(pane, output);
  });

  test('text that a client left unsent is its own, and no other’s', async ({ expect }) => {
    const pane = await open(BASH, { allow, shows: PROMPT });
    const type = (body) => send(pane, { ...body, no_question: true });
    await type({ text: 'echo one', enter: false });
    await type({ text: ' two', enter: false });
    expect(await type({ text: 'ls', client: 'phone' })).toMatchObject({ status: 409, typed: 'echo one two' });
    expect(await type({ text: ' three' })).toEqual({ status: 200, taken: true });
    await box.shows(pane, /^one two three$/m);
  });

  test('text that names no question follows what stands there', async ({ expect }) => {
    const pane = await open(BASH, { allow, shows: PROMPT });
    await typeAtDesk(pane, 'echo old');
    await box.shows(pane, 'echo old');
    expect(await send(pane, { text: ' new' })).toEqual({ status: 200, taken: true });
    await box.shows(pane, /^old new$/m);
  });
});

test.concurrent.for([{}, { no_question: true }])(
  'a line is entered while output scrolls past it, with %j',
  async (address, { expect }) => {
    const pane = await open('read a; echo "got $a."; exec cat', { allow });
    const tty = await box.tmux('display', '-p', '-t', pane, '#{pane_tty}');
    const sending = send(pane, { text: 'stop', ...address });
    await box.shows(pane, 'stop');
    await draw(tty, '\n'.repeat(40));
    expect(await sending).toEqual({ status: 200, taken: true });
    await until(async () => expect(await box.tmux('capture-pane', '-pS', '-', '-t', pane)).toContain('got stop.'));
  },
);

test.concurrent('text that names no question may answer several, a line each', async ({ expect }) => {
  const pane = await shellRunning(`read -p 'Name: ' a; read -p 'Age: ' b; echo "got $a $b."`);
  await questionOf(box, pane, /^Name/);
  expect(await send(pane, { text: 'Ann\n7' })).toEqual({ status: 200, taken: true });
  await box.shows(pane, 'got Ann 7.');
});

test.concurrent('C-c takes the pane from a send that is under way', async ({ expect }) => {
  const pane = await open('stty -isig; echo ready; cat', { allow, shows: 'ready' });
  const first = send(pane, { keys: Array(20).fill('Up') });
  await box.shows(pane, '^[[A');
  expect(await send(pane, { keys: ['C-c'] })).toMatchObject({ status: 200 });
  expect(await first).toMatchObject({ status: 409, code: 'interrupted' });
  await box.shows(pane, /^(\^\[\[A){1,19}\^C$/m);
});

test.concurrent('the line that digest prints chooses the option by its printed number', async ({ expect }) => {
  const pane = await shellRunning('select fruit in apple pear; do echo "picked $fruit"; break; done');
  await questionOf(box, pane);
  const { stdout } = await box.panelog(['digest', pane]);
  const [, number] = /(\d)\. apple/.exec(stdout);
  const [, args] = /panelog (send .*) N$/m.exec(stdout);
  expect(await box.panelog([...args.split(' '), number])).toMatchObject({ exitCode: 0 });
  await box.shows(pane, 'picked apple');
});
