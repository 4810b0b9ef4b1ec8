import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { cleanAt, cluttered, store } from './support/files.ts';
import { expectSound, recordsOf } from './support/invariants.ts';

const IDLE_MS = 3;

/** Calls `writer.onStep` before each thing that the editor does to the transcript's folder. */
const writer = vi.hoisted(() => ({ onStep: undefined }));
vi.mock('node:fs', async (original) => {
  const fs = await original();
  const watched = Object.keys(fs).filter((name) => name.endsWith('Sync') && typeof fs[name] === 'function');
  const watch =
    (name) =>
    (subject, ...rest) => {
      if (!String(subject).startsWith('/proc')) writer.onStep?.(name);
      return fs[name](subject, ...rest);
    };
  return { ...fs, ...Object.fromEntries(watched.map((name) => [name, watch(name)])) };
});
const { appendFileSync, closeSync, openSync, writeSync } = await vi.importActual('node:fs');

/** A live clean of a rested file, while `intrude` gets a chance at every step. */
async function cleanWhile(file, intrude) {
  writer.onStep = intrude;
  const outcome = await cleanAt(file, ['progress', 'snapshots'], { live: { idleMs: IDLE_MS } }).catch((error) => error);
  writer.onStep = undefined;
  return outcome;
}

test('no line is lost to a writer that pauses and then appends at each step of the commit in turn', async () => {
  let steps = 0;
  await cleanWhile(store(cluttered()), () => steps++);
  const tally = { committed: 0, race_detected: 0, not_idle: 0, drained: 0 };

  for (let sweep = 0; sweep < 20 && Math.min(tally.committed, tally.race_detected) < 50; sweep++) {
    for (let step = 0; step < steps; step++) {
      const chat = cluttered();
      const file = store(chat);
      const say = (words) => appendFileSync(file, `${chat.prompt(words).lines.at(-1)}\n`);
      say('Before the pause');
      await sleep(2 * IDLE_MS);
      let countdown = step;
      const outcome = await cleanWhile(file, () => countdown-- === 0 && say(`At step ${step}`));

      tally[outcome.written ? 'committed' : outcome.code]++;
      tally.drained += outcome.late_lines ?? 0;
      const prompts = (bytes) => recordsOf(bytes).flatMap(({ origin, message }) => (origin ? message.content : []));
      expect(prompts(readFileSync(file))).toEqual(prompts(chat.bytes));
      expectSound(readFileSync(file));
    }
  }
  expect(Object.keys(tally)).toEqual(['committed', 'race_detected', 'not_idle', 'drained']);
  expect(tally.committed).toBeGreaterThanOrEqual(50);
  expect(tally.race_detected).toBeGreaterThanOrEqual(50);
  expect(tally.drained).toBeGreaterThan(0);
});

test('a writer that opens the file just before the rename, and writes after it, is waited for', async () => {
  const file = store(cluttered());
  const outcome = await cleanWhile(file, (step) => {
    if (step !== 'renameSync') return;
    const descriptor = openSync(file, 'a');
    setTimeout(() => {
      writeSync(descriptor, '{"type":"late"}\n');
      closeSync(descriptor);
    }, 50);
  });
  expect(outcome.late_lines).toBe(1);
  expect(recordsOf(readFileSync(file)).at(-1)).toEqual({ type: 'late' });
});

test('a clean that is not live detects the race too', async () => {
  const chat = cluttered();
  const file = store(chat);
  writer.onStep = (step) => step === 'linkSync' && appendFileSync(file, `${chat.prompt('Wait').lines.at(-1)}\n`);
  await expect(cleanAt(file)).rejects.toThrow('race detected');
  writer.onStep = undefined;
  expect(readFileSync(file)).toEqual(chat.bytes);
});
