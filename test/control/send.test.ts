import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { shellQuote } from '../../src/text/shell-quote.ts';
import { randomId } from '../../src/text/text.ts';
import { filesIn } from '../support/files.ts';
import { BASH, PROMPT, panePath } from '../support/sandbox.ts';
import { questionOf, sharedDaemon } from './support.ts';

const { box, open, recorder, act } = sharedDaemon();
const allow = ['input'];
const send = (pane, body) => act(pane, 'send', body);
const pasted = (text) => `\x1b[200~${text}\x1b[201~`;

async function shellRunning(command) {
  const pane = await open(BASH, { allow, shows: PROMPT });
  await box.type(pane, command);
  return pane;
}

async function menuAbout(...commands) {
  const file = join(box.home, randomId());
  const program = shellQuote(process.execPath, join(import.meta.dirname, 'fixtures/menu.cjs'), file, ...commands);
  const pane = await open(program, { allow, shows: 'proceed?' });
  const answers = () => (existsSync(file) ? readFileSync(file, 'utf8') : '');
  return { pane, answers, question: await questionOf(box, pane) };
}

describe.concurrent('text', () => {
  test.for([
    ['lines and CJK', 'one\n\n\t二行目 🛒\n'],
    ['what tmux would parse', `-t #{pane_id} #(id) $HOME ~ '"\\ ;`],
    ["a key's name", 'C-c'],
    ['200 KB', 'abcdefghi\n'.repeat(20_000)],
  ])('arrives verbatim: %s', async ([, text], { expect }) => {
    const { pane, received } = await recorder({ allow });
    expect(await send(pane, { text })).toEqual({ status: 200, taken: false });
    expect(await received()).toBe(`${pasted(text)}\r`);
  });

  test('runs in a shell, says so, and leaves a notice', async ({ expect }) => {
    const pane = await open(BASH, { allow, shows: PROMPT });
    expect(await send(pane, { text: 'echo $((6 * 7))' })).toEqual({ status: 200, taken: true });
    await box.shows(pane, /^42$/m);
    expect(await box.texts(pane, 'notice')).toEqual(['Sent text']);
  });

  test('is followed by Enter only after a pause', async ({ expect }) => {
    const timer = `let last; process.stdin.setRawMode(true).on('data', (data) => {
      console.log(String(data) === '\\r' ? 'gap ' + (Date.now() - last) : 'text'); last = Date.now(); }); console.log('ready')`;
    const pane = await open(shellQuote(process.execPath, '-e', timer), { allow, shows: 'ready' });
    await send(pane, { text: 'hello' });
    await box.shows(pane, 'gap');
    expect(Number(/gap (\d+)/.exec(await box.screen(pane))[1])).toBeGreaterThan(200);
  });

  test('counts as taken when it ends the pane', async ({ expect }) => {
    const pane = await open(BASH, { allow, shows: PROMPT });
    expect(await send(pane, { text: 'exit' })).toEqual({ status: 200, taken: true });
    expect(await send(pane, { text: 'exit' })).toMatchObject({ status: 409, code: 'pane_closed' });
  });

  test.for(['read -rs', 'read -r'])(
    'is never logged when it answers a password prompt: %s',
    async (read, { expect }) => {
      const pane = await shellRunning(`${read} -p 'Password: ' word; echo "length \${#word}"`);
      const { id } = await questionOf(box, pane, 'Password');
      await send(pane, { text: 'correct-horse', question: id });
      await box.shows(pane, 'length 13');

      const stored = filesIn(join(box.home, '.local'));
      const served = JSON.stringify([await box.get(`${panePath(pane)}/events`), await box.state(pane)]);
      expect([served, ...stored].join()).not.toContain('correct-horse');
    },
  );

  test('does not choose from a menu that ignores it', async ({ expect }) => {
    const { pane, answers, question } = await menuAbout('rm -r src');
    expect(await send(pane, { text: 'no, stop' })).toMatchObject({ status: 409, code: 'unsafe' });
    expect(await send(pane, { text: 'no, stop', question: question.id })).toMatchObject({
      status: 409,
      code: 'no_text',
    });
    expect(answers()).toBe('');
  });
});

test('a bad request names its fault and sends nothing', async () => {
  const { pane, received } = await recorder({ allow });
  const faults = [
    [{ text: 'a\x1b[201~\rb' }, 'control character'],
    [{ text: 'a\x9b201~' }, 'control character'],
    [{ text: 'a\x03' }, 'control character'],
    [{ text: 'a'.repeat(256 * 1024 + 1) }, 'longer than'],
    [{ text: 7 }, 'must be a string'],
    [{ keys: ['Enter', 'C-d'] }, 'Unknown key "C-d"'],
    [{ keys: 'Enter' }, 'list'],
    [{ keys: [] }, 'empty'],
    [{ option: 0 }, 'question'],
    [{ question: 'q', option: -1 }, 'counted from 0'],
    [{ text: 'a', keys: ['Enter'] }, 'exactly one'],
    [[], 'exactly one'],
  ];
  for (const [body, fault] of faults) {
    expect(await send(pane, body)).toMatchObject({ status: 400, message: expect.stringContaining(fault) });
  }
  expect(await received()).toBe('');
  expect(await box.tmux('list-buffers')).toBe('');
});

describe.concurrent('once', () => {
  test('keys arrive in order, and a retried request is answered without sending', async ({ expect }) => {
    const { pane, received } = await recorder({ allow });
    const request = { keys: ['Escape', 'tab', 'Up', 'Enter', 'C-c'], request_id: 'one' };
    const replies = [...(await Promise.all([send(pane, request), send(pane, request)])), await send(pane, request)];

    expect(replies.map(({ status }) => status)).toEqual([200, 200, 200]);
    expect(await received()).toBe('\x1b\t\x1b[A\r\x03');
    expect(await box.texts(pane, 'notice')).toEqual(['Pressed Escape, Tab, Up, Enter, C-c']);
  });

  test('a second action on the same pane is refused while the first runs', async ({ expect }) => {
    const { pane, received } = await recorder({ allow });
    const replies = await Promise.all([send(pane, { text: 'a\r\nb' }), send(pane, { text: 'a\r\nb' })]);
    expect(replies.map(({ code }) => code).sort()).toEqual(['busy', undefined]);
    expect(await received()).toBe(`${pasted('a\nb')}\r`);
  });

  test('a question that stays on screen is not answered twice', async ({ expect }) => {
    const file = join(box.home, randomId());
    const pane = await open(`stty -echo; printf 'Deploy? [y/N] '; cat >${file}`, { allow });
    const answer = { question: (await questionOf(box, pane)).id, option: 0 };

    expect(await send(pane, answer)).toEqual({ status: 200, taken: false });
    expect(await send(pane, answer)).toMatchObject({ status: 409, code: 'already_answered' });
    expect(readFileSync(file, 'utf8')).toBe('y\n');
  });
});

describe.concurrent('options', () => {
  test('a menu is answered from wherever its pointer is', async ({ expect }) => {
    const { pane, answers, question } = await menuAbout('make');
    await send(pane, { keys: ['Down', 'Down'], question: question.id });

    expect(await send(pane, { question: question.id, option: 3 })).toMatchObject({ status: 400 });
    expect(await send(pane, { question: question.id, option: 1 })).toEqual({ status: 200, taken: true });
    expect(answers()).toBe('make: Always\n');
    expect(await box.texts(pane, 'notice')).toContain('Chose "Always"');
  });

  test.for([
    ['rm -r build', 'rm -r src'],
    ['sleep 10s ...', 'sleep 20s ...'],
  ])('an answer about "%s" does not reach the same words about "%s"', async (commands, { expect }) => {
    const { pane, answers, question } = await menuAbout(...commands);
    await box.tmux('send-keys', '-t', pane, 'Enter');
    await box.shows(pane, commands[1]);

    for (const answer of [{ option: 0 }, { keys: ['Enter'] }, { text: 'yes' }]) {
      const refused = await send(pane, { ...answer, question: question.id });
      expect(refused).toMatchObject({ status: 409, code: 'question_changed' });
    }
    expect(answers()).toBe(`${commands[0]}: Yes\n`);
  });

  test('a yes-or-no question that is redrawn about another command is another question', async ({ expect }) => {
    const ask = `printf '\\033[?1049h\\033[H\\033[JRun: %s\\nProceed? [y/N] ' "$name"; read -r answer`;
    const pane = await open(`for name in first second; do ${ask}; done`, { allow });
    const { id } = await questionOf(box, pane);
    await box.type(pane, 'n');
    await box.shows(pane, 'second');
    expect(await send(pane, { question: id, option: 0 })).toMatchObject({ status: 409, code: 'question_changed' });
  });

  test.for([
    ['a line', 'read -r'],
    ['an edited line', 'read -er'],
    ['one key', 'read -rn1'],
    ['one unseen key', 'read -rsn1'],
  ])('a prompt that reads %s gets its answer, and the next prompt nothing', async ([, read], { expect }) => {
    const pane = await shellRunning(`for n in 1 2; do ${read} -p 'Go on? [y/N] ' a; echo; echo "got $n:$a"; done`);
    const { id } = await questionOf(box, pane, /^Go on/);
    expect(await send(pane, { question: id, option: 1 })).toEqual({ status: 200, taken: true });
    await box.type(pane, 'y');
    await box.shows(pane, /got 1:n\n.*got 2:y/s);
  });

  test("the command answers the shell's select", async ({ expect }) => {
    const pane = await shellRunning('select fruit in apple pear; do echo "picked $fruit"; break; done');
    const { id } = await questionOf(box, pane);
    const { exitCode } = await box.panelog(['send', pane, '--question', id, '--option', '1']);
    expect(exitCode).toBe(0);
    await box.shows(pane, 'picked pear');
  });
});
