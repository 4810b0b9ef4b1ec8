import { mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, test } from 'vitest';
import { shellQuote } from '../../src/text/shell-quote.ts';
import { bodyOf } from '../support/history.ts';
import { BASH, PROMPT, panePath } from '../support/sandbox.ts';
import { picture, sharedDaemon } from './support.ts';

const { box, open, recorder, act } = sharedDaemon();
const allow = ['probe'];
const TEXT = Array.from({ length: 115 }, (_, n) => (n > 30 && n < 85 ? 'the same again' : `line ${n} 日本語`)).join(
  '\n',
);
const NODE = shellQuote(process.execPath);

beforeAll(() => writeFileSync(join(box.home, 'text'), `${TEXT}\n`));

/** A shell whose prompt has reached the bottom, where any extra row would scroll. */
async function running(command, shows) {
  const pane = await open(BASH, { allow, shows: PROMPT });
  await box.type(pane, `seq 30; ${command}`);
  await box.shows(pane, shows);
  return pane;
}

/** Probes a pane, and checks that nothing tmux or panelog keeps of it has changed but for what was found. */
async function probeCleanly(pane, expect) {
  const before = await picture(box, pane);
  const started = Date.now();
  const result = await act(pane, 'probe');
  expect(result, result.message).toMatchObject({ status: 200, restored: true });
  expect(await picture(box, pane)).toBe(before);
  for (const event of result.events) expect(event).toMatchObject({ source: 'probe', historical: true, ts: null });

  const snapshots = (await box.get(`${panePath(pane)}/snapshots`)).filter(({ ts }) => ts >= started);
  for (const { id } of snapshots) {
    const { lines } = await box.get(`${panePath(pane)}/snapshots/${id}`);
    expect(lines.join('\n').trimEnd()).toBe((await box.screen(pane)).trimEnd());
  }
  expect((await box.events(pane)).at(-1)).toMatchObject({ kind: 'notice', text: result.message });
  return result.events;
}

async function expectRefusal(pane, reason, expect) {
  const before = await picture(box, pane);
  expect(await act(pane, 'probe')).toMatchObject({ status: 409, message: expect.stringMatching(reason) });
  expect(await picture(box, pane)).toBe(before);
}

describe.concurrent('less', () => {
  test.for([
    ['a file', 'less text', /^text$/m],
    ['the end of a file', 'LESS="-Rx4 --ignore-case -Pmhere" less +G text', '(END)'],
    ['a pipe, with a coloured prompt', `cat text | LESS_TERMCAP_so=$'\\e[33m' LESS_TERMCAP_se=$'\\e[m' less`, /^:$/m],
    ['the main screen', 'less -X +20 text', /^text$/m],
  ])('reads all of %s and leaves it as it was', async ([, command, shows], { expect }) => {
    const pane = await running(command, shows);
    const events = await probeCleanly(pane, expect);
    expect(await Promise.all(events.map((event) => bodyOf(box, pane, event)))).toEqual([TEXT]);
  });

  test.for([
    ['seq 1000 | less +G', '(END)', /^Read part of .*without what is over 40 pages above/],
    [`(printf '%0200d\\n' 1; seq 30) | less -S`, /^:$/m, /^Read part of .*, without the ends of lines/],
  ])('says what it did not read of %s', async ([command, shows, message], { expect }) => {
    const pane = await open(command, { allow, shows, height: 6 });
    expect((await act(pane, 'probe')).message).toMatch(message);
  });

  test('puts back a short text, which less moves at the first key', async ({ expect }) => {
    await probeCleanly(await running('echo short | less', '(END)'), expect);
  });

  test('reads git log once, and less goes on from where it was', async ({ expect }) => {
    const commit = 'git -c user.name=dev -c user.email=dev@example.com commit -q --allow-empty -m "change $n"';
    const pane = await running(`git init -q repo; cd repo; for n in $(seq 12); do ${commit}; done; git log`, /^:$/m);
    const [event] = await probeCleanly(pane, expect);
    expect((await bodyOf(box, pane, event)).match(/change \d+/g)).toHaveLength(12);
    expect(await probeCleanly(pane, expect)).toEqual([]);

    const [, second] = (await box.screen(pane)).split('\n');
    await box.tmux('send-keys', '-t', pane, 'j');
    await expect.poll(async () => (await box.screen(pane)).split('\n')[0]).toBe(second);
  });

  test.for([
    ['less --QUIT-AT-EOF text', /^text$/m, 'would quit'],
    ['LESS=Rx4e less text', /^text$/m, 'would quit'],
    ['less +F text', 'Waiting for data', 'following'],
    ['tail -n 50 -f text | less', /^:$/m, 'still writing'],
    ['clear; echo short | less', '(END)', 'all of its text'],
  ])('refuses %s', async ([command, shows, reason], { expect }) => {
    await expectRefusal(await running(command, shows), reason, expect);
  });

  test('refuses a search that is being typed', async ({ expect }) => {
    const pane = await running('less text', /^text$/m);
    await box.tmux('send-keys', '-t', pane, '-l', '/li');
    await box.shows(pane, '/li');
    await expectRefusal(pane, 'searching', expect);
  });
});

describe.concurrent.for([
  { name: 'Python', command: 'python3 -q', prompt: '>>>', file: '.python_history', order: (lines) => lines },
  { name: 'Node', command: NODE, prompt: '>', file: '.node_repl_history', order: (lines) => lines.toReversed() },
])('$name', ({ command, prompt, file, order }) => {
  const atPrompt = new RegExp(`^${prompt}$`, 'm');

  async function replWith(history, expect) {
    const home = mkdtempSync(join(box.home, 'home-'));
    writeFileSync(join(home, file), `${order(history).join('\n')}\n`);
    const pane = await running(`HOME=${home} ${command}`, atPrompt);
    await box.type(pane, '6 * 7');
    await expect.poll(async () => (await box.screen(pane)).trimEnd().split('\n').slice(-2)).toEqual(['42', prompt]);
    return pane;
  }

  test('gives its history without running any, and without doubling what is known', async ({ expect }) => {
    const history = ['1 + 1', `"${'long '.repeat(40)}"`, `"x${'日本語'.repeat(20)}"`, 'exit()'];
    const pane = await replWith(history, expect);
    await probeCleanly(pane, expect);
    expect(await probeCleanly(pane, expect)).toEqual([]);

    const commands = (await box.texts(pane, 'command')).slice(1);
    expect(commands.filter((text) => text !== '6 * 7')).toEqual(history);
    expect(commands).toHaveLength(history.length + 1);
    await box.type(pane, '7 * 7');
    await box.shows(pane, `${prompt} 7 * 7\n49`);
  });

  test('refuses a line that is being typed', async ({ expect }) => {
    const pane = await replWith(['1'], expect);
    await box.tmux('send-keys', '-t', pane, '-l', 'zq = ');
    await box.shows(pane, 'zq =');
    expect(await act(pane, 'probe')).toMatchObject({ status: 409, message: expect.stringContaining('empty prompt') });
  });
});

describe.concurrent('safety', () => {
  test('sends nothing to a program that no recipe knows', async ({ expect }) => {
    const { pane, received } = await recorder({ allow });
    await expectRefusal(pane, 'none of them', expect);
    expect(await received()).toBe('');
  });

  test('is not fooled by a script with the same prompt', async ({ expect }) => {
    await expectRefusal(await running(`python3 -c 'input(">>> ")'`, /^>>>$/m), 'no line editing', expect);
  });
});

test('stops, and says so, when the user quits the program under it', async ({ expect }) => {
  const pane = await running('seq 9000 >long; less long', /^long$/m);
  const probing = act(pane, 'probe');
  await box.shows(pane, /^\d{3}$/m);
  await box.tmux('send-keys', '-t', pane, 'q');

  expect(await probing).toMatchObject({ restored: false, message: expect.stringContaining('NOT be as it was') });
  expect((await box.screen(pane)).trimEnd()).not.toMatch(/J.*J|'Z/);
});

test('stops when someone types into a REPL under it, and leaves what they did on screen', async ({ expect }) => {
  const home = mkdtempSync(join(box.home, 'home-'));
  writeFileSync(join(home, '.python_history'), Array.from({ length: 90 }, (_, n) => `entry(${n})\n`).join(''));
  const pane = await running(`HOME=${home} python3 -q`, /^>>>$/m);
  const probing = act(pane, 'probe');
  await box.shows(pane, 'entry(');
  await box.type(pane, ' # mine');

  expect(await probing).toMatchObject({ restored: false });
  expect(await box.screen(pane)).toContain('NameError');
  expect(await box.tmux('display', '-p', '-t', pane, '#{alternate_on}')).toBe('0');
});

test('the command reports what it found, with --force for consent', async ({ expect }) => {
  const pane = await open('less text', { shows: /^text$/m });
  const { stdout } = await box.panelog(['probe', pane, '--force', '--json']);
  expect(JSON.parse(stdout)).toMatchObject({ restored: true, events: [{ text: 'line 0 日本語' }] });
});
