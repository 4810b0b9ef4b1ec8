import { existsSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { shellReportsFolder, stateFolder } from '../../src/state/paths.ts';
import { bodyOf } from '../support/history.ts';
import { Sandbox, sandbox, until } from '../support/sandbox.ts';
import { initLine, SHELLS, shellCommand } from '../support/shells.ts';

const box = new Sandbox();
beforeAll(async () => {
  await box.pane();
  await box.start();
});
afterAll(() => box.close());

async function open(shell, rc, where = box) {
  const pane = await where.pane(`exec ${shellCommand(where, shell, rc)}`);
  await where.shows(pane, /[#$%>]\s/);
  const run = async (text) => {
    const before = (await where.events(pane, 'command')).length;
    await where.type(pane, text);
    return until(async () => {
      const event = (await where.events(pane, 'command'))[before];
      expect(event).toSatisfy(({ meta }) => !meta.running);
      return event;
    });
  };
  return { pane, run };
}

function reportFile(where, pane) {
  const folder = shellReportsFolder(stateFolder(where.socket, where.env));
  return join(folder, readdirSync(folder).find((name) => name.endsWith(`-${pane.slice(1)}`)) ?? 'none');
}

describe.concurrent('shell-init', () => {
  test('bash hands a later hook its $?, PIPESTATUS and $_, and needs no history', async ({ expect }) => {
    const hook = `PROMPT_COMMAND='echo "<$? \${PIPESTATUS[*]} $_>" >>hook.log'`;
    const { pane, run } = await open('bash', `${hook}\n${initLine('bash')}\nset +o history`);
    await box.whenRead(pane);
    const events = [await run('false tea'), await run(' true | (exit 3)')];
    expect(events).toMatchObject([
      { text: 'false tea', cwd: box.home, meta: { exit_code: 1 } },
      { text: 'true | (exit 3)', meta: { exit_code: 3, private: true } },
    ]);
    expect(readFileSync(join(box.home, 'hook.log'), 'utf8')).toMatch(/\n<1 1 tea>\n<3 0 3 /);
  });

  test('the screen takes over behind ssh, and hands back', async ({ expect }) => {
    const python = (await box.run('python3', ['-c', 'import sys; print(sys.executable)'])).stdout;
    symlinkSync(python, join(box.home, 'ssh'));
    writeFileSync(
      join(box.home, 'far'),
      "import pty, sys\npty.spawn(['env', 'PS1=me@far:~$ ', 'bash', '--norc'])\nsys.exit(5)\n",
    );
    const { pane, run } = await open('zsh', initLine('zsh'));
    await run('./ssh far');
    await run('echo far away');
    await run('exit');
    const printed = await run('echo "me@far:~$ rm -r tea"');
    expect(await bodyOf(box, pane, printed)).toBe('me@far:~$ rm -r tea');
    expect((await box.events(pane, 'command')).map(({ text, source, meta }) => [text, source, meta.exit_code])).toEqual(
      [
        ['./ssh far', 'hook', 5],
        ['echo far away', 'screen', undefined],
        ['exit', 'screen', undefined],
        [printed.text, 'hook', 0],
      ],
    );
  });

  test.for(SHELLS)('%s writes nothing for a hidden pane', async (shell, { expect }) => {
    const { pane, run } = await open(shell, initLine(shell));
    await run('true');
    await box.tmux('set', '-p', '-t', pane, '@panelog-watch', 'off');
    await until(async () => expect(await box.state(pane)).toBeUndefined());
    await box.type(pane, 'echo hid"den"');
    await box.shows(pane, 'hidden');
    expect(readFileSync(reportFile(box, pane), 'utf8')).toBe('');
  });

  test('reports wait for a daemon in a private file of bounded size', async ({ expect, onTestFinished }) => {
    const own = sandbox({ onFinished: onTestFinished });
    const { pane } = await open('zsh', initLine('zsh'), own);
    await own.type(pane, 'repeat 40 _panelog_start $(printf %15000s | tr " " x); echo fl"ooded"');
    await own.shows(pane, 'flooded');
    const file = reportFile(own, pane);
    expect(statSync(file)).toSatisfy(({ size, mode }) => size > 0 && size < 300_000 && (mode & 0o777) === 0o600);

    writeFileSync(file, '');
    await own.type(pane, 'clear; (exit 4)');
    await until(() => expect(readFileSync(file, 'utf8')).toMatch(/exit 4.*v2 end/s));
    await own.start();
    await until(async () =>
      expect(await own.events(pane, 'command')).toContainEqual(
        expect.objectContaining({ text: 'clear; (exit 4)', meta: expect.objectContaining({ exit_code: 4 }) }),
      ),
    );
    expect(readFileSync(file, 'utf8')).not.toContain('exit 4');
  });

  test('a shell with version 1 keeps its exit codes, and doctor gives it the line', async ({ expect }) => {
    const folder = shellReportsFolder(stateFolder(box.socket, box.env));
    const report = `mkdir -p '${folder}'; pid=\${TMUX%,*}; file='${folder}'/\${pid##*,}-\${TMUX_PANE#%}; : >"$file"
      PROMPT_COMMAND='code=$?; ((code)) && echo "v1 $code 12 5:fase" >>"$file"'`;
    const { pane, run } = await open('bash', report);
    await box.whenRead(pane);
    expect((await run('false')).meta).toMatchObject({ exit_code: 1, duration_ms: 12 });
    const { findings } = JSON.parse((await box.panelog(['doctor', '--json'])).stdout);
    expect(findings.find(({ check }) => check === 'shell-init')).toMatchObject({
      detail: expect.stringContaining(pane),
      fix: expect.stringContaining('/bin/panelog shell-init bash'),
    });
  });

  test('--install shows the line and adds it once, and the line loads the integration', async ({ expect }) => {
    const rc = join(box.home, '.bashrc');
    writeFileSync(rc, 'alias tea=true');
    const { stdout } = await box.panelog(['shell-init', '--install'], { env: { SHELL: '/bin/bash' } });
    await box.panelog(['shell-init', 'bash', '--install']);
    const [first, line, ...rest] = readFileSync(rc, 'utf8').split('\n');
    expect([first, rest]).toEqual(['alias tea=true', ['']]);
    expect(stdout).toContain(line);
    expect(line).not.toContain(process.execPath);

    const { pane, run } = await open('bash', `. ${rc}`);
    expect((await run('tea')).source).toBe('hook');
    expect(existsSync(reportFile(box, pane))).toBe(true);
    expect((await box.state(pane)).lacks_shell_init).toBeUndefined();
  });
});
