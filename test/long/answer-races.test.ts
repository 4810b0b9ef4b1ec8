import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { Client } from '../../src/client/client.ts';
import { Outbox } from '../../src/client/outbox.ts';
import { addressOf } from '../../src/client/question.ts';
import { shellQuote } from '../../src/text/shell-quote.ts';
import { seededRandom } from '../support/random.ts';
import { ROOT, sandbox, until } from '../support/sandbox.ts';

const SEED = Number(process.env.PANELOG_TEST_SEED ?? 1);
const ROUNDS = Number(process.env.PANELOG_TEST_ROUNDS ?? 1000);
const PANES = 10;
const ASKER = join(ROOT, 'test/control/fixtures/asker.cjs');

/** One pane, with someone at its desk and someone on a phone. */
async function race(box, client, seed, tally) {
  const { pick, int, chance } = seededRandom(seed);
  const log = join(box.home, `asker-${seed}`);
  const kinds = Array.from({ length: 97 }, () => pick([...'ccssmn'])).join('');
  const pane = await box.pane(shellQuote(process.execPath, ASKER, log, kinds));
  const entries = () => (existsSync(log) ? readFileSync(log, 'utf8').trim().split('\n').map(JSON.parse) : []);
  const outbox = new Outbox((request, signal) => client.api.send(pane, request, signal));
  const answerAtDesk = () => box.tmux('send-keys', '-t', pane, 'C-a');

  /** The scene that is on screen, once the stream has told of it. */
  const look = (last) =>
    until(() => {
      const { scene, kind, isShown } = entries().at(-1);
      const { question } = client.panes.get(pane);
      expect(isShown && scene > (last?.scene ?? -1)).toBe(true);
      const wording = { confirm: `file-${scene}?`, same: 'Continue?', menu: `job-${scene}\n` }[kind];
      if (wording) expect(question.text).toContain(wording);
      else expect(question).toBeNull();
      return { scene, question };
    });
  /** Two askings in the same words differ only in their ids, so the daemon is asked which is the present one. */
  const confirm = async (seen) => {
    await client.api.send(pane, { keys: ['Enter'], question: 'none-such' }).catch(() => {});
    await until(async () => expect(client.panes.get(pane).question?.id).toBe((await box.state(pane)).question?.id));
    return { ...seen, question: client.panes.get(pane).question };
  };

  let now = await look();
  let seen = now;
  for (let round = 0; round < ROUNDS / PANES; round++) {
    // A stalled stream leaves the phone with an earlier round's screen.
    if (chance(0.8)) seen = now.question?.text.startsWith('Continue') ? await confirm(now) : now;
    const address = addressOf(seen.question?.id ?? null);
    const inputs = [{ keys: ['Enter'] }, { keys: ['Enter', 'Enter'] }, { text: 'y' }, { text: 'yes' }];
    const input = pick(seen.question ? [...inputs, { option: 0 }, { option: 1 }] : inputs);
    const [phoneMs, deskMs] = [int(0, 40), pick([0, 20, 60, 150, 400, 800]) + int(0, 60)];
    const from = entries().length;

    const [isSent] = await Promise.all([
      delay(phoneMs).then(() => outbox.send({ ...input, ...address })),
      delay(deskMs).then(answerAtDesk),
    ]);
    // Input arrives in order, so the scene after this key comes after all that the phone sent.
    await box.tmux('send-keys', '-t', pane, 'C-b', 'C-a');
    await until(() => {
      const mark = entries().findLastIndex(({ key }) => key === '\x02');
      expect(mark >= from && entries().at(-1).isShown && entries().at(-1).scene > entries()[mark].scene).toBe(true);
    });
    const keys = entries()
      .slice(from)
      .filter(({ key }) => key && key !== '\x02');
    const astray = keys.filter(({ scene, kind }) => scene !== seen.scene && (kind !== 'none' || seen.question));
    expect(
      astray.filter(({ isInWindow }) => !isInWindow),
      `seed ${SEED}: ${JSON.stringify({ input, seen })}`,
    ).toEqual([]);

    tally.rounds++;
    tally.inWindow += Number(astray.length > 0);
    tally.delivered += Number(isSent && keys.length > 0);
    tally.refused += Number(outbox.outcome.error?.code === 'question_changed');
    now = await look(now);
  }
}

test('no key reaches a question that its sender has not seen', { timeout: 1_800_000 }, async () => {
  const box = sandbox();
  await box.pane('cat', { options: { '@panelog-allow-input': 'on' } });
  await box.start();
  const client = new Client({ url: box.url, token: box.token });
  client.start();
  onTestFinished(() => client.stop());

  const tally = { rounds: 0, delivered: 0, refused: 0, inWindow: 0 };
  await Promise.all(Array.from({ length: PANES }, (_, pane) => race(box, client, SEED * PANES + pane, tally)));
  console.log(tally);

  expect(tally.rounds).toBe(ROUNDS);
  // A daemon that refused everything, or a desk that always came too late, would prove nothing.
  expect(tally.delivered).toBeGreaterThan(ROUNDS / 50);
  expect(tally.refused).toBeGreaterThan(ROUNDS / 10);
});
