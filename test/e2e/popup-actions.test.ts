import { readFileSync, utimesSync } from 'node:fs';
import { expect, test } from 'vitest';
import { appendLines } from '../agents/stores/story.ts';
import { Desk } from '../popup/desk.ts';

const desk = new Desk({ '@panelog-summarizer': 'cat >/dev/null; echo The build broke twice' });
const { box } = desk;

async function ask(pane, command) {
  await box.type(pane, command);
  await expect.poll(() => box.state(pane)).toMatchObject({ activity: 'waiting' });
}

test('the overview answers waiting panes in turn, without consent and without leaving this one', async () => {
  const [here, menu, login] = [await desk.pane('here'), await desk.pane('menu'), await desk.pane('login')];
  await ask(menu, 'select tea in Assam Sencha; do echo "poured $tea"; break; done');
  await ask(login, 'read -sp "Password: " word; echo "got $word"');

  await desk.open(here, 'O');
  await desk.shows(/2 waiting[\s\S]*▌\? waiting.*menu[\s\S]*waiting.*login[\s\S]*idle.*here[\s\S]*2 Sencha/);
  await desk.press('2', /Answer \S+ menu[\s\S]*▌2 Sencha/);
  expect(await box.state(menu)).toMatchObject({ activity: 'waiting' });
  await desk.press('Enter', /▌\? waiting.*login/);
  await box.shows(menu, 'poured Sencha');

  await desk.press('a h u n t q', '❯ •••••');
  await desk.press('Enter', 'took it');
  await box.shows(login, 'got huntq');
  expect(await desk.currentPane()).toBe(here);
});

test('an answer to a question that has been replaced is not sent', async () => {
  const pane = await desk.pane('fickle');
  await ask(pane, 'read -p "Keep a? [y/N] " a; read -p "Delete b? [y/N] " b');
  await desk.open(pane);
  await desk.press('1', /Answer \S+ fickle.*\n Keep a\?/s);
  await box.type(pane, 'y');
  await box.shows(pane, /^Delete b/m);
  await desk.press('Enter', 'was not answered');
  expect(await box.screen(pane)).toMatch(/Delete b\? \[y\/N\]\s*$/);
});

test('coming back from a pane that has been read selects the next in need', async () => {
  const panes = [await desk.pane('first'), await desk.pane('second')];
  for (const pane of panes) await desk.run(pane, 'echo done');
  await desk.open(panes[0], 'O');
  await desk.shows('2 finished');
  const [, opened] = /▌.*(first|second)/.exec(await desk.text());
  await desk.press('Enter', 'New since');
  await desk.press('o', '1 finished');
  await desk.shows(RegExp(`▌✓ finished[\\s\\S]*idle.*${opened}`));
});

test('consent is given and withdrawn for one pane', async () => {
  const pane = await desk.pane('trusted');
  const allowed = () => box.tmux('show', '-pqv', '-t', pane, '@panelog-allow-input');
  await desk.open(pane);
  await desk.press('C', '[ ] Answer');
  await desk.press('i', 'is on');
  expect(await allowed()).toBe('on');
  await desk.press('C', /\[x\] Answer.*\n.*\[ \] Reconstruct/);
  await desk.press('i', 'is off');
  expect(await allowed()).toBe('off');
});

test('search finds output in another pane, reads it at the match and shows it in the feed', async () => {
  const [here, build] = [await desk.pane('here'), await desk.pane('build')];
  await desk.run(build, 'seq -f item-%g 40');
  await desk.run(build, 'echo later');
  await desk.open(here);
  await desk.press('/ I T E M - 3 3', /build[\s\S]*item-32\n.*item-33\n.*item-34/);
  await desk.press('Enter', /\$ seq[\s\S]*item-33[\s\S]*y copy/);
  await desk.press('Tab', /build[\s\S]*Feed[\s\S]*▌.*\$ seq/);
});

test('a summary is generated on request, and marked as such', async () => {
  const pane = await desk.pane('news');
  await desk.run(pane, 'echo make');
  await desk.open(pane, 'O');
  await desk.shows(/▌✓ finished.*news.*1 new/);
  await desk.press('S', /Generated[\s\S]*The build broke twice/);
  await desk.press('q m', /idle.*news/);
});

test("history is reconstructed from a program's own interface", async () => {
  const pane = await desk.pane('pager');
  await box.tmux('switch-client', '-t', pane);
  await box.type(pane, 'seq -f row-%g 60 | less +G');
  await box.shows(pane, '(END)');
  await desk.open(pane);
  await desk.press('R', /Found 1 new event/);
  await expect.poll(() => box.events(pane)).toContainEqual(expect.objectContaining({ source: 'probe' }));
  await desk.hides('Reconstructing');
  expect(await box.screen(pane)).toMatch(/row-60\n\(END\)/);
});

test('a prompt is found, and pasted unsubmitted after a warning that it was redacted', async () => {
  const { pane, conversation } = await desk.agentPane('asked', [{ prompt: 'Hello' }]);
  conversation.time = Date.now();
  conversation.tell({ prompt: `Deploy with ghp_${'a1B2'.repeat(9)} today` }, { prompt: 'Write the changelog' });
  await expect.poll(async () => (await box.panelog(['prompts', pane])).stdout).toContain('changelog');

  await desk.open(pane);
  await desk.press('p', /▌.*Write the changelog\n.*Deploy with/);
  await desk.press('/ d p l y Enter', /1 of \d[\s\S]*▌.*Deploy with/);
  await desk.press('P', 'not as you typed it');
  expect(await box.screen(pane)).not.toContain('Deploy');
  await desk.user.press('y');
  await desk.closes();
  await box.shows(pane, /Deploy with (?!ghp_a1B2).* today\s*$/);
});

test('Enter resumes a conversation in a new window', async () => {
  const { conversation } = await desk.agentPane('first', [{ prompt: 'Plan the picnic' }]);
  const pane = await desk.pane('second');
  await desk.open(pane);
  await desk.press('c', 'Plan the picnic');
  await desk.press('f p i c n i c Enter', /▌.*claude +Plan the picnic[\s\S]*Enter resume/);
  await desk.user.press('Enter');
  await desk.closes();
  expect(await desk.currentPane()).not.toBe(pane);
  await desk.user.shows(`resumed ${conversation.id}`);
});

test('a transcript is measured, previewed, cleaned and restored', async () => {
  const { pane, conversation } = await desk.agentPane('swollen', [{ prompt: 'Build it' }, { reply: 'Built.' }]);
  appendLines(conversation.path, [{ type: 'progress', uuid: 'p', data: { output: 'x'.repeat(50_000) } }]);
  conversation.tell({ prompt: 'Thanks' }, { reply: 'Welcome.' });
  const before = readFileSync(conversation.path, 'utf8');
  const longAgo = new Date(Date.now() - 60_000);
  utimesSync(conversation.path, longAgo, longAgo);

  await desk.open(pane);
  await desk.shows(/5\d KB \(save 50 KB\)/);
  await desk.press('t', /Cleaning would save 50 KB[\s\S]*What fills it/);
  await desk.press('Enter', /Clean this transcript\?[\s\S]*• 1 progress/);
  expect(readFileSync(conversation.path, 'utf8')).toBe(before);
  await desk.press('y', 'Saved 50 KB');
  expect(readFileSync(conversation.path, 'utf8')).not.toContain('xxxx');

  utimesSync(conversation.path, longAgo, longAgo);
  await desk.press('u y', 'Restored');
  expect(readFileSync(conversation.path, 'utf8')).toBe(before);
});
