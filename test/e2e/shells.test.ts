import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, test } from 'vitest';
import { bodyOf, wholeHistory } from '../support/history.ts';
import { CLI, Sandbox } from '../support/sandbox.ts';

const INIT = `'${process.execPath}' '${CLI}' shell-init`;
const box = new Sandbox();
let panes = 0;

const LAUNCH = {
  bash: (file) => `bash --noprofile --rcfile ${file}/rc`,
  zsh: (file) => `cp ${file}/rc ${file}/.zshrc; ZDOTDIR=${file} exec zsh -d`,
  fish: (file) => `fish --no-config --private -C 'set fish_greeting; source ${file}/rc'`,
};

const PROMPTS = [
  ['bash', 'stock', ''],
  ['bash', 'Debian', String.raw`PS1='\[\e[32m\]\u@\h\[\e[0m\]:\w\$ '`],
  ['bash', 'bare', `PS1='$ '`],
  ['bash', 'two-line', String.raw`PS1='\u@\h \w [\t]\n$ '`],
  ['bash', 'starship-style', String.raw`PS1='\n\w on  main via ⬢ v20\n❯ '`],
  ['bash', 'clock and folder', String.raw`PS1='[\t] \W > '`],
  ['zsh', 'stock', ''],
  ['zsh', 'right-hand', `PROMPT='%n@%m %1~ %# ' RPROMPT='%? [%*]'`],
  ['zsh', 'framed', `PROMPT=$'╭─%n in %~\\n╰─❯ ' RPROMPT='%*'`],
  ['zsh', 'arrow first', `PROMPT='➜  %c git:(main) ✗ '`],
  ['zsh', 'arrow last', `PROMPT='%~ λ '`],
  ['fish', 'stock', ''],
  ['fish', 'right-hand', 'function fish_right_prompt; date +%T; end'],
  ['fish', 'starship-style', `function fish_prompt; echo; echo (prompt_pwd) on main; echo -n '❯ '; end`],
];

beforeAll(async () => {
  mkdirSync(join(box.home, 'project'));
  await box.pane();
  await box.start();
});
afterAll(() => box.close());

async function openShell(expect, shell, rc, wrap = (command) => command) {
  const folder = join(box.folder, `shell-${panes++}`);
  mkdirSync(folder);
  writeFileSync(join(folder, 'rc'), `${rc}\n`);
  const pane = await box.pane(wrap(LAUNCH[shell](folder)));
  await box.shows(pane, /\S/);
  await box.whenRead(pane);
  await expect.poll(() => box.state(pane)).toMatchObject({ activity: 'idle', tool: 'shell' });

  const run = async (command) => {
    const before = (await box.events(pane, 'command')).length;
    await box.type(pane, command);
    await expect
      .poll(async () => (await box.events(pane, 'command')).filter(({ meta }) => !meta.running).length)
      .toBe(before + 1);
    return (await box.events(pane, 'command')).at(-1);
  };
  return { pane, run };
}

describe.concurrent('commands', () => {
  test.for(PROMPTS)('%s, %s prompt', async ([shell, , rc], { expect }) => {
    const { pane, run } = await openShell(expect, shell, rc);
    const long = `echo ${'wrap '.repeat(40)}end`;
    const commands = [
      'echo one',
      'echo one',
      'cd project',
      'false',
      'printf "no newline"',
      'seq 40',
      long,
      'echo "a   b" 日本語',
    ];
    const events = [];
    for (const command of commands) events.push(await run(command));
    await box.tmux('send-keys', '-t', pane, 'Enter', 'echo half typed');
    await box.shows(pane, 'half typed');
    await expect.poll(async () => (await box.get(`api/panes/${pane.slice(1)}/snapshots`)).length).toBeGreaterThan(1);

    expect((await box.events(pane)).map(({ kind, text }) => `${kind} ${text}`)).toEqual(
      commands.map((text) => `command ${text}`),
    );
    const bodies = await Promise.all(events.map((event) => bodyOf(box, pane, event)));
    const forty = Array.from({ length: 40 }, (_, index) => index + 1).join('\n');
    // zsh marks the missing newline, and a prompt of one character cannot be told from the text before it.
    const noNewline = expect.stringMatching(rc === `PS1='$ '` ? /^(no newline)?$/ : /^no newline[%#]?$/);
    expect(bodies).toEqual(['one', 'one', '', '', noNewline, forty, long.slice(5), 'a   b 日本語']);
    expect(events.map(({ meta }) => meta.exit_code)).toEqual(commands.map(() => undefined));
  });

  test.for(['bash', 'zsh', 'fish'])('shell-init gives %s exit codes and durations', async (shell, { expect }) => {
    const rc = shell === 'fish' ? `${INIT} fish | source` : `eval "$(${INIT} ${shell})"`;
    const { pane, run } = await openShell(expect, shell, rc);
    expect((await run('true')).meta.exit_code).toBe(0);
    await box.tmux('send-keys', '-t', pane, 'Enter');
    expect((await run("sh -c 'exit 7'")).meta.exit_code).toBe(7);
    expect((await run('sleep 0.3')).meta.duration_ms).toBeGreaterThanOrEqual(299);

    const script = [3, 0, 5, 1].map((code) => `sh -c 'exit ${code}'`);
    for (const command of script) await run(command);
    expect((await box.events(pane, 'command')).slice(-4).map(({ meta }) => meta.exit_code)).toEqual([3, 0, 5, 1]);
  });

  test('a bash command that fills its row exactly is not joined to what follows', async ({ expect }) => {
    const { pane, run } = await openShell(expect, 'bash', `PS1='box$ '`);
    const [silent, waiting] = [': ', 'head -n 1 # '].map((start) => start.padEnd(75, 'x'));
    await run(silent);
    await run('echo next');
    await box.type(pane, waiting);
    await expect.poll(() => box.state(pane)).toMatchObject({ activity: 'running', headline: waiting });
    await box.type(pane, 'typed');
    await expect.poll(() => box.state(pane)).toMatchObject({ activity: 'idle' });
    expect(await box.texts(pane, 'command')).toEqual([silent, 'echo next', waiting]);
  });

  test('a shell behind another program, as over ssh', async ({ expect }) => {
    const relay = join(box.folder, 'ssh');
    const python = (await box.run('python3', ['-c', 'import sys; print(sys.executable)'])).stdout;
    await box.run('ln', ['-s', python, relay]);
    const wrap = (command) => `exec ${relay} -c 'import pty, sys; pty.spawn(sys.argv[1:])' ${command}`;
    const { pane, run } = await openShell(expect, 'bash', String.raw`PS1='remote \W % '`, wrap);
    await run('cd project');
    expect(await bodyOf(box, pane, await run('echo far away'))).toBe('far away');
    expect(await box.texts(pane)).toEqual(['cd project', 'echo far away']);
  });

  test.for(['bash', 'zsh'])('a %s command of several lines is one event', async (shell, { expect }) => {
    const { pane, run } = await openShell(expect, shell, '');
    await box.type(pane, 'for n in 1 2; do');
    await box.shows(pane, />\n/);
    await box.type(pane, 'echo "n=$n"');
    await box.shows(pane, /n=\$n"\n.*>\n/);
    expect(await box.events(pane)).toEqual([]);
    const event = await run('done');
    expect(event.text).toBe('for n in 1 2; do\necho "n=$n"\ndone');
    expect(await bodyOf(box, pane, event)).toBe('n=1\nn=2');
  });

  test.for(['bash', 'fish'])('a %s line that is cancelled or completed is not a command', async (shell, { expect }) => {
    const { pane, run } = await openShell(expect, shell, "bind 'set show-all-if-ambiguous on' 2>/dev/null >&2");
    await run('touch note-a note-b');
    await box.tmux('send-keys', '-t', pane, 'rm -rf project');
    await box.shows(pane, 'rm -rf project');
    await box.tmux('send-keys', '-t', pane, 'C-c');
    await box.shows(pane, /\^C|[#>]\n/);
    await box.tmux('send-keys', '-t', pane, 'cat note-', 'Tab');
    await box.shows(pane, /note-a +note-b\s*(\n|$)/);
    await run('a');
    expect(await box.texts(pane, 'command')).toEqual(['touch note-a note-b', 'cat note-a']);
  });

  test('with shell-init, a zsh line that is cancelled is not a command', async ({ expect }) => {
    const { pane, run } = await openShell(expect, 'zsh', `PROMPT='box%% '; eval "$(${INIT} zsh)"`);
    await run('echo before');
    await box.tmux('send-keys', '-t', pane, 'true');
    await box.shows(pane, 'box% true');
    await box.tmux('send-keys', '-t', pane, 'C-c');
    await box.shows(pane, /box% true\nbox%\n/);
    await box.type(pane, '');
    await box.shows(pane, /box% true\nbox%\nbox%\n/);
    // This route looks at the pane first.
    await box.get(`api/panes/${pane.slice(1)}/scrollback`);
    expect(await box.state(pane)).toMatchObject({ headline: 'echo before', unread: 1 });

    expect((await run('true')).meta.exit_code).toBe(0);
    expect((await wholeHistory(box, pane)).events.map(({ text }) => text)).toEqual(['echo before', 'true']);
  });
});
