import { mkdtempSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { bodyOf } from '../support/history.ts';
import { panePath, ROOT, Sandbox, until } from '../support/sandbox.ts';
import { initLine, SHELLS, shellCommand } from '../support/shells.ts';
import { ControlClient } from './control-client.ts';
import { DAY, makeProject } from './day.ts';
import { Person } from './person.ts';
import { HABITS, THEMES } from './themes.ts';

const MIN_COMMANDS = 60;
const MIN_FOUND = 0.97;
const STARSHIP = join(ROOT, '.cache/starship/bin');
const SETUPS = SHELLS.flatMap((shell) => Object.keys(THEMES).map((theme) => [shell, theme]));

// Most of a day is pauses.
vi.setConfig({ maxConcurrency: 10 });

const box = new Sandbox({ PATH: [STARSHIP, process.env.PATH].join(delimiter) });
const totals = {};
let client = null;

beforeAll(async () => {
  await box.run('starship', ['--version']);
  await box.pane();
  await box.start();
  client = new ControlClient(box);
});
afterAll(async () => {
  console.table(totals);
  await client?.close();
  await box.close();
});

/** Lives the day, and gives the logged commands beside the true ones. */
async function liveDay(shell, theme, init) {
  const project = mkdtempSync(join(box.home, 'project-'));
  makeProject(project);
  const rc = [HABITS[shell], THEMES[theme][shell], init].join('\n');
  const pane = await box.pane(`cd ${project}; exec ${shellCommand(box, shell, rc)}`);
  // A busy machine may leave the daemon no time to look at the screen. This route has it look.
  const look = () => box.get(`${panePath(pane)}/scrollback?lines=1`);
  const person = new Person(client, pane, shell, { look, looksInEachPause: !init });
  await person.waitForPrompt();
  await box.whenRead(pane);
  await look();
  for (const part of Object.values(DAY)) await part(person);

  const events = await until(async () => {
    const commands = await box.events(pane, 'command');
    expect(commands.at(-1)).toSatisfy(({ text, meta }) => text === person.ran.at(-1).text && !meta.running);
    return commands;
  });
  const logged = [];
  for (const event of events) {
    const { text, cwd, meta } = event;
    const output = (await bodyOf(box, pane, event)) ?? '';
    logged.push({ text: unindented(text), isPrivate: meta.private === true, output, code: meta.exit_code, cwd });
  }
  const ran = person.ran.map(({ text, folder, ...rest }) => ({
    ...rest,
    text: text.trim(),
    isPrivate: text.startsWith(' '),
    cwd: project + folder,
  }));
  await box.tmux('kill-pane', '-t', pane);
  expect(ran.length).toBeGreaterThanOrEqual(MIN_COMMANDS);
  return { logged, ran };
}

/** fish indents the body of a loop by itself. */
function unindented(text) {
  return text.replace(/\n +/g, '\n');
}

/** zsh and fish run a paste as one command. */
function joinPastes(ran) {
  return ran.flatMap((command, index) => {
    const before = ran[index - 1];
    return command.isPasted
      ? []
      : [before?.isPasted ? { ...command, text: `${before.text}\n${command.text}` } : command];
  });
}

/** Pairs as many of the two lists' texts as it can, in order. What is left over was missed or invented. */
function compare(ran, logged) {
  const best = Array.from({ length: ran.length + 1 }, () => Array(logged.length + 1).fill([]));
  for (const [row, real] of ran.entries()) {
    for (const [column, event] of logged.entries()) {
      const longer = [best[row][column + 1], best[row + 1][column]].sort(
        (left, right) => right.length - left.length,
      )[0];
      best[row + 1][column + 1] = real.text === event.text ? [...best[row][column], [real, event]] : longer;
    }
  }
  const pairs = best.at(-1).at(-1);
  const leftOver = (list) => list.filter((item) => !pairs.flat().includes(item)).map(({ text }) => text);
  return { pairs, missed: leftOver(ran), invented: leftOver(logged) };
}

function count(mode, ran, { pairs, invented }) {
  totals[mode] ??= { commands: 0, found: 0, 'right output': 0, invented: 0 };
  const total = totals[mode];
  total.commands += ran.length;
  total.found += pairs.length;
  total['right output'] += pairs.filter(([real, event]) => (real.output ?? event.output) === event.output).length;
  total.invented += invented.length;
}

describe.concurrent('a working day', () => {
  test.for(SETUPS)('is exact with shell-init: %s, %s', async ([shell, theme], { expect }) => {
    const day = await liveDay(shell, theme, initLine(shell));
    const ran = shell === 'bash' ? day.ran : joinPastes(day.ran);
    count('with shell-init', ran, compare(ran, day.logged));
    expect(day.logged).toEqual(ran.map(({ isPasted, output = expect.any(String), ...rest }) => ({ ...rest, output })));
  });

  test.for(SETUPS)('is nearly whole without it: %s, %s', async ([shell, theme], { expect }) => {
    const { ran, logged } = await liveDay(shell, theme, '');
    const result = compare(ran, logged);
    count('without', ran, result);
    // zsh leaves no mark on a cancelled line, and a prompt that runs programs hides that the line ran none.
    const untellable = shell === 'zsh' && theme === 'starship' ? ['rm -rf src', 'rm -rf test', 'echo unwanted'] : [];
    expect.soft(result.invented.filter((text) => !untellable.includes(text))).toEqual([]);
    expect.soft(result.pairs.length / ran.length, `Missed: ${result.missed}`).toBeGreaterThanOrEqual(MIN_FOUND);
    const facts = ({ text, isPrivate, cwd }) => ({ text, isPrivate, cwd });
    expect.soft(result.pairs.map(([, event]) => facts(event))).toEqual(result.pairs.map(([real]) => facts(real)));
  });
});
