import { describe, expect, test } from 'vitest';
import { CaptureBudget } from '../../src/watch/capture-budget.ts';
import { CaptureScheduler } from '../../src/watch/capture-scheduler.ts';
import { SteadyPrinting } from '../../src/watch/steady-printing.ts';
import { VirtualClock } from '../simulation/world/clock.ts';

/** Steady printers that each wake once a second, and a way to add other panes. */
function fleet(count, pollMs = 0) {
  const clock = new VirtualClock();
  const budget = new CaptureBudget(clock);
  const addPane = (mayWait) => {
    const pane = { polls: [], mayWait };
    const poll = async () => {
      pane.polls.push(clock.now());
      if (pollMs > 0) await clock.sleep(pollMs);
      return { revisitMs: null, restMs: 0 };
    };
    pane.scheduler = new CaptureScheduler({ poll, mayWait: () => pane.mayWait }, budget, clock);
    return pane;
  };
  const printers = Array.from({ length: count }, () => addPane(true));
  const print = (pane) => {
    pane.scheduler.wake();
    clock.after(1000, () => print(pane));
  };
  for (const [index, pane] of printers.entries()) clock.after((index * 1000) / count, () => print(pane));
  return { clock, printers, addPane, pass: (ms) => clock.run(clock.sleep(ms)) };
}

describe('steady printers', () => {
  test.for([300, 600])('%i of them share 40 polls a second, and each has its turn', async (count) => {
    const { printers, pass } = fleet(count);
    await pass(20_000);
    const polls = printers.map(({ polls }) => polls.length);
    expect(polls.reduce((sum, one) => sum + one)).toBeLessThanOrEqual(20 * 40 + 12);
    expect(Math.min(...polls)).toBeGreaterThanOrEqual(Math.floor((19 * 40) / count));
  });

  test('where polls are slow, only a few are under way', async () => {
    const { printers, pass } = fleet(300, 2000);
    await pass(1900);
    expect(printers.flatMap(({ polls }) => polls)).toHaveLength(12);
  });

  test('a few of them are polled as soon as they print', async () => {
    const { printers, pass } = fleet(10);
    await pass(5000);
    expect(printers[3].polls).toEqual(expect.arrayContaining([300, 1300, 2300, 3300, 4300]));
  });

  test('a pane that has just woken goes ahead of them', async () => {
    const { clock, addPane, pass } = fleet(300);
    const quiet = addPane(false);
    await pass(5030);
    quiet.scheduler.wake();
    expect(quiet.polls).toEqual([clock.now()]);
  });

  test('one that is asked for, looked at or stopped leaves the queue', async () => {
    const { clock, printers, pass } = fleet(300);
    await pass(5030);
    const [asked, viewed, stopped, other] = printers.filter(({ polls }) => polls.at(-1) === 4500);
    asked.scheduler.pollNow();
    expect(asked.polls.at(-1)).toBe(clock.now());
    viewed.mayWait = false;
    stopped.scheduler.stop();
    await pass(100);
    expect([viewed, other].map(({ polls }) => polls.at(-1))).toEqual([5100, 4500]);
    await pass(5000);
    expect(stopped.polls.at(-1)).toBe(4500);
  });
});

describe('a pane prints steadily', () => {
  function printedEachSecond(seconds, share = 0.001, isRunning = true) {
    const printing = new SteadyPrinting();
    for (let second = 1; second <= seconds; second++) {
      printing.noteSilence(second * 1000);
      printing.notePrinted(second * 1000, share, isRunning);
    }
    return printing;
  }

  test('after two seconds of one run', () => {
    expect(printedEachSecond(2).mayWait(2100)).toBe(false);
    expect(printedEachSecond(3).mayWait(3100)).toBe(true);
  });

  test('never while it is at its prompt or asks', () => {
    expect(printedEachSecond(9, 0.001, false).mayWait(9100)).toBe(false);
  });

  test('until it has been silent for two seconds', () => {
    const printing = printedEachSecond(5);
    printing.noteSilence(6900);
    expect(printing.mayWait(6900)).toBe(true);
    printing.noteSilence(7000);
    expect(printing.mayWait(7000)).toBe(false);
  });

  test('but waits no longer than it takes to fill a quarter of its history', () => {
    const printing = printedEachSecond(5, 0.125);
    expect([6900, 7000].map((now) => printing.mayWait(now))).toEqual([true, false]);
    expect(printedEachSecond(5, Number.POSITIVE_INFINITY).mayWait(5000)).toBe(false);
  });
});
