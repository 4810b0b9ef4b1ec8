import { expect, test } from 'vitest';
import { PROMPTS } from './script/shell.ts';
import { playScript } from './simulation.ts';

/** What is logged of a program that prints `before`, and straight after the next capture prints `after` and ends. */
async function loggedOf({ before, after = '', prompt, promptMs = 0 }, seed) {
  const script = async ({ shell, machine, clock }) => {
    machine.load = 60;
    shell.promptMs = promptMs;
    await shell.run('steep', async () => {
      await shell.rest();
      shell.pane.write(before);
      const { length } = shell.pane.captures;
      while (shell.pane.captures.length === length) await clock.sleep(1);
      shell.pane.write(after);
    });
  };
  const { history } = await playScript(script, { seed, prompt, isReporting: true });
  return history.filter(({ kind }) => kind === 'command').map(({ text, body }) => [text, body]);
}

test.for([
  ['a printed prompt stays output', { before: PROMPTS.debian, after: 'rm kettle\ndone\n', promptMs: 200 }],
  [
    "the shell's prompt is not output, though it is found while a backlog is read",
    { before: Array.from({ length: 200 }, (_, line) => `leaf ${line}\n`).join(''), prompt: PROMPTS.starship },
  ],
])('when the end is heard of after a capture of the job, %s', async ([, program]) => {
  const printed = `${program.before}${program.after ?? ''}`.trimEnd();
  for (let seed = 1; seed <= 10; seed++) expect(await loggedOf(program, seed)).toEqual([['steep', printed]]);
});
