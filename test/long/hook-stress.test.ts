import { fork } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { PromptHistory } from '../../src/hooks/prompt-history.ts';
import { HOOK, paneEnv, promptPayload, promptsOf, statePath } from '../support/hook.ts';
import { sandbox } from '../support/sandbox.ts';

const PANES = 5;
const WRITERS_PER_PANE = 4;
const ROUNDS = 5;
const CALLS_PER_ROUND = 10;
const range = (length) => Array.from({ length }, (_, index) => index);

/** The history starts full, so every new prompt forces a compaction, which must drop only old ones. */
async function paneWithFullHistory(box) {
  const id = await box.pane();
  const server = await box.tmux('display', '-p', '#{pid}-#{start_time}');
  const file = statePath(box, `prompts/${server}/${id.slice(1)}.jsonl`);
  await new PromptHistory(file).record(range(200).map((ts) => ({ source: 'hook', id: `${ts}`, ts, text: 'old' })));
  return { id, file, env: await paneEnv(box, id), sent: [] };
}

function startWriter(box, pane) {
  const options = { cwd: box.home, env: { ...box.env, ...pane.env }, execArgv: [], stdio: 'ignore' as const };
  const writer = fork(join(import.meta.dirname, 'hook-writer.cjs'), [HOOK], options);
  onTestFinished(() => void writer.kill());
  return async function writeRound() {
    for (const _ of range(CALLS_PER_ROUND)) {
      pane.sent.push(`prompt ${pane.sent.length}`);
      writer.send(promptPayload(pane.sent.at(-1)));
      await once(writer, 'message');
    }
  };
}

test('1,000 hooks from 20 writers arrive once each while the daemon compacts and is killed', async () => {
  const box = sandbox();
  const panes = [];
  for (const _ of range(PANES)) panes.push(await paneWithFullHistory(box));
  const writers = panes.flatMap((pane) => range(WRITERS_PER_PANE).map(() => startWriter(box, pane)));

  for (const round of range(ROUNDS)) {
    await box.start();
    const { pid } = JSON.parse((await box.panelog(['status', '--json'])).stdout);
    const written = Promise.all(writers.map((writeRound) => writeRound()));
    // It dies as soon as a history shows that it is at work on this round.
    const firstOfRound = `"prompt ${round * WRITERS_PER_PANE * CALLS_PER_ROUND}"`;
    await expect.poll(() => readFileSync(panes[round].file, 'utf8'), { interval: 2 }).toContain(firstOfRound);
    process.kill(pid, 'SIGKILL');
    await written;
  }

  await box.start();
  await expect.poll(() => readdirSync(statePath(box, 'inbox'))).toEqual([]);
  expect(panes.flatMap(({ sent }) => sent)).toHaveLength(1000);
  for (const { id, file, sent } of panes) {
    expect((await promptsOf(box, id)).sort()).toEqual(sent.sort());
    expect(readFileSync(file, 'utf8').trim().split('\n')).toHaveLength(200);
  }
});
