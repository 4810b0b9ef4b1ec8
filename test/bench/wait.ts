import { median, ms, percentile } from './support/numbers.ts';
import { Rig } from './support/rig.ts';

const SAMPLES = 30;

/** From a command's end reaching a client of the stream to the exit of a `panelog wait` that was waiting for it. */
export default function measureWait() {
  return Rig.with(1, async (rig) => {
    const pane = await rig.pane();
    await rig.watch();
    let onEnd = () => {};
    await rig.listen(({ event: type, data }) => {
      const { event } = JSON.parse(data);
      if (type === 'event' && event.kind === 'command' && !event.meta.running) onEnd();
    });

    const delays = [];
    for (let sample = 0; sample < SAMPLES; sample++) {
      const ended = new Promise((resolve) => {
        onEnd = () => resolve(performance.now());
      });
      await rig.type(pane, 'sleep 1.5');
      await rig.panelog(['wait', pane], { reject: true });
      delays.push(performance.now() - (await ended));
    }
    return [
      {
        measure: "A command's end to the exit of `panelog wait`",
        target: 'p90 within 100 ms',
        result: `${ms(median(delays))}; p90 ${ms(percentile(delays, 0.9))}`,
        met: percentile(delays, 0.9) <= 100,
      },
    ];
  });
}
