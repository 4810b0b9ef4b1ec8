import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { shellQuote } from '../../src/text/shell-quote.ts';
import { deliver } from '../../src/tmux/keyboard.ts';
import { TmuxReader } from '../../src/tmux/reader.ts';
import { until } from '../support/sandbox.ts';
import { median, ms, percentile } from './support/numbers.ts';
import { Rig } from './support/rig.ts';

const SAMPLES = 100;
/** At each key it notes the time, then draws a question and times how long tmux takes to read it and reply. */
const PROGRAM = `let drawnAt, keyAt; const now = () => Number(process.hrtime.bigint()) / 1e6;
  process.stdin.setRawMode(true).on('data', (data) => {
    if (String(data) !== 'k') return fs.appendFileSync(process.argv[1], keyAt + ' ' + (now() - drawnAt) + '\\n');
    keyAt = drawnAt = now();
    process.stdout.write('\\r\\nGo on? [y/N] \\x1b[5n');
  });
  console.log('ready')`;

/** How long a program may have moved on without a key being held back. */
export default function measureAnswerWindow() {
  return Rig.with(1, async (rig) => {
    const file = join(rig.home, 'times');
    const pane = await rig.pane(shellQuote(process.execPath, '-e', PROGRAM, file));
    await rig.shows(pane, 'ready');
    const reader = new TmuxReader(rig.socket);
    await reader.list();
    const [unread, sinceCapture] = [[], []];
    for (let sample = 0; sample < SAMPLES; sample++) {
      const capturedAt = Number(process.hrtime.bigint()) / 1e6;
      const { screen } = await reader.capture({ pane, rows: 0, skip: 0 });
      await deliver(rig.socket, pane, { typed: 'k' }, { screen, rows: [...screen.rows.keys()], cursor: ['x', 'y'] });
      const line = await until(() => readFileSync(file, 'utf8').match(/.+\n/g)[sample].trim());
      const [keyAt, roundTrip] = line.split(' ').map(Number);
      unread.push(roundTrip);
      sinceCapture.push(keyAt - capturedAt);
    }
    reader.close();

    const spread = (samples) => `p50 ${ms(median(samples))}, p99 ${ms(percentile(samples, 0.99))}`;
    return [
      {
        measure: 'The window in which a key can reach a new question',
        target: 'p50 at least 10× below a capture and then a key',
        result: `${spread(unread)}, against ${spread(sinceCapture)}`,
        met: median(sinceCapture) / median(unread) >= 10,
      },
    ];
  });
}
