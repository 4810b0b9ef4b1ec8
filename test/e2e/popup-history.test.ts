import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { stateFolder } from '../../src/state/paths.ts';
import { Desk } from '../popup/desk.ts';
import { archiveIn } from '../support/archive.ts';

const desk = new Desk();
const { box } = desk;

test('History finds what an older server ran, compares it, and pastes several lines without running any', async () => {
  const made = join(box.home, 'made');
  const script = { text: `touch ${made}\necho 'it ran!' | tr a-z A-Z`, cwd: '/code/api' };
  const steps = Array.from({ length: 100 }, (_, index) => `step ${index}`).join('\n');
  const refs = await archiveIn(stateFolder(box.socket, box.env)).add([
    { text: 'echo private', body: 'heron' },
    ...Array.from({ length: 60 }, (_, index) => ({ text: `job ${index}` })),
    { ...script, body: `${steps}\nall is well\n${steps}`, meta: { exit_code: 0 } },
    { ...script, body: `${steps}\nno walrus table\n${steps}`, meta: { exit_code: 1 } },
  ]);
  const pane = await desk.pane('here');
  await desk.run(pane, "bind 'set enable-bracketed-paste off'");
  await desk.open(pane);

  await desk.press('/ h e r o n', '1 hit');
  await desk.press('Enter', /echo private.*\n.*\n heron/);
  await box.panelog(['forget', '--ref', refs[0]]);
  await desk.shows('It may have been forgotten');
  await desk.press('Escape', 'Nothing matches');
  await desk.press('Escape', 'Feed');

  await desk.press('H', /History[\s\S]*Today[\s\S]*job 59/);
  await desk.press('Tab G', 'job 13');
  await expect.poll(() => desk.user.press('G').then(() => desk.text())).toMatch(/job 0\b/);
  await desk.press('p', '/code/api');
  await desk.press('Escape', 'paste in here');
  await desk.press('d d 2 0 0 1 - 0 2 - 0 3 Enter', /Sat Feb 3 2001[\s\S]*Nothing matches/);
  await desk.press('d 0 x', /Failures only[\s\S]*exit 1/);
  await desk.press('/ W A L R U S', 'no walrus table');
  await desk.press('Enter', /step 99\n no walrus table\n step 0/);
  await desk.press('c', /-all is well\n \+no walrus table/);
  await desk.press('Escape', 'paste in here');
  await desk.press('Y', 'Copied 2 lines');
  await desk.press('P', /as\s+one\s+line/);
  await desk.user.press('y');
  await desk.closes();

  await box.shows(pane, 'eval "$(printf');
  expect(existsSync(made)).toBe(false);
  await box.tmux('send-keys', '-t', pane, 'Enter');
  await box.shows(pane, 'IT RAN!');
  expect(existsSync(made)).toBe(true);
});
