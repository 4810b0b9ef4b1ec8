import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { ApiError } from '../../src/client/http.ts';
import { Outbox, remediesFor } from '../../src/client/outbox.ts';

const lost = () => new ApiError(0, 'unreachable', 'Cannot reach panelog.');
const hang = (signal) => new Promise((_, reject) => signal.addEventListener('abort', () => reject(lost())));
const key = (name) => ({ keys: [name], no_question: true });

/** Each send meets the next of `replies`, and is taken once they run out. */
function outboxWith(...replies) {
  const posted = [];
  const outbox = new Outbox(async (request, signal) => {
    posted.push(request);
    return replies.shift()?.(signal) ?? { taken: true };
  });
  return { outbox, posted, keys: () => posted.flatMap(({ keys }) => keys) };
}

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

test('a send that hangs ends with a clear outcome, and what waited behind it is dropped', async () => {
  const { outbox, keys } = outboxWith(hang);
  const sends = Promise.all([outbox.send(key('Down')), outbox.send(key('Enter'))]);
  await vi.advanceTimersByTimeAsync(20_000);
  expect(await sends).toEqual([false, false]);
  expect(outbox).toMatchObject({ isBusy: false, outcome: { message: expect.stringMatching(/No reply.*may have/) } });
  expect(keys()).toEqual(['Down']);
});

test.each(['Escape', 'C-c'])('%s does not wait out a send that hangs', async (name) => {
  const { outbox, keys } = outboxWith(hang);
  for (const next of ['Down', 'Enter', name, 'Up']) void outbox.send(key(next));
  await vi.advanceTimersByTimeAsync(3000);
  expect(keys()).toEqual(['Down', name, 'Up']);
});

test.each([
  [2000, 1],
  [60_000, 2],
])('the same input %i ms after a lost reply makes %i requests of two', async (laterMs, count) => {
  const { outbox, posted } = outboxWith(() => Promise.reject(lost()));
  await outbox.send(key('Enter'));
  await vi.advanceTimersByTimeAsync(laterMs);
  await outbox.send(key('Enter'));
  expect(new Set(posted.map(({ request_id }) => request_id)).size).toBe(count);
});

test('text that was not submitted does not count as sent', async () => {
  const { outbox } = outboxWith(() => ({ taken: false, submitted: false, message: 'Not submitted.' }));
  expect(await outbox.send({ text: 'hi', no_question: true })).toBe(false);
  expect(outbox.outcome.message).toBe('Not submitted.');
});

test('a remedy names the text that the user was shown, and an option cannot be added to it', async () => {
  const refuse = () => Promise.reject(new ApiError(409, 'already_typed', 'Typed.', { typed: 'y' }));
  const { outbox } = outboxWith(refuse, refuse);
  await outbox.send({ text: 'es', question: 'q' });
  expect(remediesFor(outbox.outcome).map(({ request }) => request)).toEqual(
    ['replace', 'append'].map((if_typed) => ({ text: 'es', question: 'q', typed: 'y', if_typed })),
  );
  await outbox.send({ option: 1, question: 'q' });
  expect(remediesFor(outbox.outcome).map(({ label }) => label)).toEqual(['Replace it']);
});
