import { expect, test } from 'vitest';
import { waitForPane } from '../../src/client/wait.ts';
import { seededRandom } from '../support/random.ts';
import { sandbox } from '../support/sandbox.ts';
import { accessTo, shellPane } from '../support/scripted-shells.ts';

const ROUNDS = 200;
const CASES = ['bash', 'zsh', 'fish'].flatMap((shell) => [true, false].map((hasInit) => ({ shell, hasInit })));

/** Each gives a command, its output and its exit code. */
const COMMANDS = [
  () => ['true', '', 0],
  () => ['false', '', 1],
  (round) => [`echo round ${round}`, `round ${round}`, 0],
  (round) => [`sh -c 'echo failed ${round}; exit 3'`, `failed ${round}`, 3],
  (round) => [`sleep 0.05; echo slept ${round}`, `slept ${round}`, 0],
  () => ['seq 30', Array.from({ length: 30 }, (_, index) => index + 1).join('\n'), 0],
];

// The wait is called in this process, which leaves the shell far less time than starting `panelog wait` would.
test.concurrent.for(CASES)(`${ROUNDS} rounds in $shell, shell-init $hasInit`, async ({ shell, hasInit }, context) => {
  const box = sandbox({ onFinished: context.onTestFinished });
  const paneId = await shellPane(box, shell, { hasInit });
  await box.start();
  const daemon = accessTo(box);
  const random = seededRandom(shell.length);
  const seen = new Set();

  for (let round = 0; round < ROUNDS; round++) {
    const [text, body, code] = random.pick(COMMANDS)(round);
    await box.tmux('send-keys', '-t', paneId, text, 'Enter');
    const { reason, event } = await waitForPane(daemon, { paneId, timeoutMs: 60_000 });
    const opened = event && (await daemon.api.event(paneId, event.id));
    const got = {
      reason,
      text: event?.text,
      isNew: !seen.has(event?.id),
      body: opened?.body,
      code: event?.meta.exit_code,
    };
    expect(got, `round ${round}`).toEqual({
      reason: 'done',
      text,
      isNew: true,
      body,
      code: hasInit ? code : undefined,
    });
    seen.add(event.id);
  }
});
