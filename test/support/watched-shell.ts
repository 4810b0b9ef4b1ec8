import { expect } from 'vitest';
import { BASH, sandbox, until } from './sandbox.ts';

/** A bash that its own daemon has already read. `start` may return options for the daemon's launch. */
export async function watchedShell({ onTestFinished }, { options = {}, start = (_box) => ({}) } = {}) {
  const box = sandbox({ onFinished: onTestFinished });
  const pane = await box.pane(BASH, { options });
  await box.start(start(box));

  /** Enters a command, and waits until the log shows that it has ended. */
  async function run(command) {
    await box.type(pane, command);
    const last = async () => (await box.events(pane, 'command')).at(-1);
    await until(async () => expect(await last()).toSatisfy(({ text, meta }) => text === command && !meta.running));
  }
  return { box, pane, run };
}
