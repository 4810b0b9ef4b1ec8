import { describe, expect, test } from 'vitest';
import { playScript } from './simulation.ts';

const numbers = (count) => Array.from({ length: count }, (_, index) => `${index + 1}\n`).join('');
const outputIn = (events) => events.filter(({ kind }) => kind === 'output');

describe.for([
  ['woken by the tty', true],
  ['polled', false],
])('%s', ([, hasWakeUps]) => {
  test.for([
    ['at once', 0],
    ['after a poll', 1500],
  ])('text that is printed again %s, its history erased, does not double', async ([, pauseMs]) => {
    await playScript(
      async ({ shell, daemon, clock }) => {
        const { log } = daemon.pane.record;
        await shell.run('count', async () => {
          shell.pane.write(numbers(400));
          await clock.sleep(3000);
          const before = log.events.map(({ id }) => id);
          expect(outputIn(log.events).at(-1).text).toContain('400');

          shell.pane.write('\x1b[3J');
          await clock.sleep(pauseMs);
          shell.pane.write(`${numbers(400)}end\n`);
          await clock.sleep(3000);
          expect(log.events.slice(0, before.length).map(({ id }) => id)).toEqual(before);
          expect(outputIn(log.events).reduce((lines, { meta }) => lines + meta.lines, 0)).toBe(401);
        });
      },
      { hasWakeUps },
    );
  });

  test('a spinner with a timer is a steady state', async () => {
    await playScript(
      async ({ shell, daemon, clock }) => {
        const { record } = daemon.pane;
        const spin = async (fromTick, toTick) => {
          for (let step = 5 * fromTick; step < 5 * toTick; step++) {
            const tick = Math.floor(step / 5);
            const footer = `context ${tick}% | 12:${String(tick).padStart(2, '0')}`;
            shell.pane.write(`\x1b[A\x1b[K${'✳✻✢✽·'[step % 5]} Thinking… (${tick}s)\n\x1b[K${footer}\r`);
            await clock.sleep(50);
          }
          return structuredClone([record.toJSON(), record.snapshots.list()]);
        };
        await shell.run('think', async () => {
          shell.pane.write('started\n\n');
          const before = await spin(0, 12);
          expect(outputIn(record.log.events).map(({ text }) => text)).toEqual(['started']);
          expect(await spin(12, 50)).toEqual(before);
        });
      },
      { hasWakeUps },
    );
  });
});
