import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, test } from 'vitest';
import { bodyOf } from '../support/history.ts';
import { BASH, PROMPT, panePath, Sandbox } from '../support/sandbox.ts';

const box = new Sandbox();
beforeAll(async () => {
  await box.pane('cat');
  await box.start();
});
afterAll(() => box.close());

/** Waits until the daemon has read a screen with this text. */
async function hasRead(pane, text, expect) {
  const newest = async () => {
    const snapshots = await box.get(`${panePath(pane)}/snapshots`);
    return JSON.stringify(await box.get(`${panePath(pane)}/snapshots/${snapshots.at(-1)?.id}`));
  };
  await expect.poll(newest).toContain(text);
}

describe.concurrent('what a shell script prints is never a prompt', () => {
  test.for([
    ['asks', PROMPT, 'Project name > ', 'tea shop'],
    ['reports', PROMPT, 'Downloading 45% ', 'unpacking'],
    ['imitates', '❯', '❯ Running tasks…\n', 'linted'],
  ])('when it %s', async ([name, prompt, shown, typed], { expect }) => {
    writeFileSync(join(box.home, name), `for text in 'one\n' 'two\n' '${shown}' last; do read -r -p "$text"; done`);
    const pane = await box.pane(BASH.replace(PROMPT, prompt));
    await box.whenRead(pane);
    await hasRead(pane, prompt, expect);
    const lines = [`bash ${name}`, 'a', 'b', typed];
    for (const [index, text] of ['one', 'two', shown.trim(), 'last'].entries()) {
      await box.type(pane, lines[index]);
      await hasRead(pane, text, expect);
    }
    await box.type(pane, '');

    await expect.poll(() => box.events(pane, 'command')).toSatisfy(([first]) => !first.meta.running);
    const commands = await box.events(pane, 'command');
    expect(commands.map(({ text }) => text)).toEqual([`bash ${name}`]);
    expect((await bodyOf(box, pane, commands[0])).trim()).toBe(`one\na\ntwo\nb\n${shown}${typed}\nlast`);
  });
});
