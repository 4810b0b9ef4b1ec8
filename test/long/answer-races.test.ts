import assert from 'node:assert';
import { readFileSync } from 'node:fs';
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
const ROUNDS = Number(process.env.PANELOG_TEST_ROUNDS ?? 200);
const PANES = 4;
const ASKER = join(ROOT, 'test/control/fixtures/asker.cjs');

const KINDS = [...'ccssmn'];
const INPUTS = [{ keys: ['Enter'] }, { keys: ['Enter', 'Enter'] }, { text: 'y' }, { text: 'yes' }];
const OPTIONS = [{ option: 0 }, { option: 1 }];
/** When the desk answers, by the phone's send. None goes by the clock alone, so a busy machine has them all too. */
const MOMENTS = ['before', 'during', 'during', 'during', 'after', 'after'];

/** A program that asks and asks, and what it has noted. */
async function startAsker(box, seed, kinds) {
  const log = join(box.home, `asker-${seed}`);
  const pane = await box.pane(shellQuote(process.execPath, ASKER, log, kinds));
  const lines = () => readFileSync(log, 'utf8').trim().split('\n');
  let signals = 0;
  /** The newest scene that tmux has read, once that is later than this one and every signal has had its effect. */
  const sceneAfter = (scene) =>
    until(() => {
      const last = JSON.parse(lines().findLast((line) => line.includes('isShown')));
      assert(last.scene > scene && last.signals === signals);
      return last;
    });
  const { pid } = await sceneAfter(-1);
  return {
    pane,
    sceneAfter,
    moveOn() {
      signals++;
      process.kill(pid, 'SIGUSR2');
    },
    count: () => lines().length,
    keysSince: (count) =>
      lines()
        .slice(count)
        .map(JSON.parse)
        .filter(({ key }) => key),
  };
}

/** The question of a scene, once the stream has told of it. An `earlier` one may have had the same words. */
function questionOf(client, pane, { scene, kind }, earlier) {
  return until(() => {
    const { question } = client.panes.get(pane);
    const wording = { confirm: `file-${scene}?`, same: 'Continue?', menu: `job-${scene}\n` }[kind];
    assert(wording ? question.text.includes(wording) : question === null, `${kind} ${scene}: ${question?.text}`);
    assert(!wording || question.id !== earlier?.id);
    return question;
  });
}

/** One pane, with someone at its desk and someone on a phone. */
async function race(box, client, seed, tally) {
  const { pick, int, chance } = seededRandom(seed);
  const asker = await startAsker(box, seed, Array.from({ length: 97 }, () => pick(KINDS)).join(''));
  const outbox = new Outbox((request, signal) => client.api.send(asker.pane, request, signal));
  let shown = await asker.sceneAfter(-1);
  let seen = null;
  let sendMs = 500;

  for (let round = 0; round < ROUNDS / PANES; round++) {
    // A stalled stream leaves the phone with an earlier round's screen. Where the same words are asked again, the
    // stream may also still tell of the last asking, whose id must then be refused.
    const isStalled = chance(0.2) && seen !== null;
    if (!isStalled)
      seen = { scene: shown.scene, question: await questionOf(client, asker.pane, shown, seen?.question) };
    const input = pick(seen.question ? [...INPUTS, ...OPTIONS] : INPUTS);
    const [moment, share] = [pick(MOMENTS), int(0, 100) / 100];
    const from = asker.count();

    const request = { ...input, ...addressOf(seen.question?.id ?? null) };
    const startedAt = performance.now();
    const sending = outbox.send(request);
    if (moment === 'during') await Promise.race([sending, delay(sendMs * share)]);
    if (moment === 'after' && (await sending)) sendMs = performance.now() - startedAt;
    asker.moveOn();
    await sending;
    // tmux answers the next scene only after all the keys that the phone has sent.
    const { scene } = await asker.sceneAfter(shown.scene);
    asker.moveOn();
    shown = await asker.sceneAfter(scene);

    const keys = asker.keysSince(from);
    const astray = keys.filter(({ scene, kind }) => scene !== seen.scene && (kind !== 'none' || seen.question));
    const unexcused = astray.filter(({ isInWindow }) => !isInWindow);
    expect(unexcused, `seed ${SEED}: ${JSON.stringify({ request, seen, keys })}`).toEqual([]);

    tally.rounds++;
    tally.inWindow += Number(astray.length > 0);
    tally.delivered += Number(keys.length > 0);
    tally.refused += Number(outbox.outcome.error?.code === 'question_changed');
  }
}

test('in a real tmux, no key reaches a question that its sender has not seen', { timeout: 1_800_000 }, async () => {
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
  expect(tally.delivered).toBeGreaterThan(ROUNDS / 10);
  expect(tally.refused).toBeGreaterThan(ROUNDS / 10);
});
