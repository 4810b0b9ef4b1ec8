import { join } from 'node:path';
import type { EventChange, LogChanges } from '../../archive/changes.ts';
import { ArchiveFault } from '../../archive/faults.ts';
import { archivePath } from '../../archive/files.ts';
import { LocalArchive } from '../../archive/local-archive.ts';
import { refOf } from '../../archive/refs.ts';

interface PastCommand {
  daysAgo: number;
  time: `${number}:${number}`;
  text: string;
  exitCode?: number;
  durationMs: number;
  output: string[];
}

const MIGRATING = ['Connected to shop_dev', 'Found 1 pending migration', 'Applying migration 0041'];
const TESTING = ['PASS test/cart.test.ts', 'PASS test/checkout.test.ts'];

/** By folder, oldest first. A command that ran twice has something to compare. */
const PAST: Record<string, PastCommand[]> = {
  api: [
    {
      daysAgo: 6,
      time: '14:05',
      text: 'npm run migrate',
      exitCode: 1,
      durationMs: 2400,
      output: [...MIGRATING, 'error: relation "gift_cards" already exists', 'Rolled back 0041_gift_cards'],
    },
    {
      daysAgo: 6,
      time: '14:11',
      text: "psql -c 'DROP TABLE gift_cards'",
      durationMs: 180,
      output: ['DROP TABLE'],
    },
    {
      daysAgo: 6,
      time: '14:12',
      text: 'npm run migrate',
      durationMs: 3100,
      output: [...MIGRATING, 'Applied 0041_gift_cards'],
    },
  ],
  shop: [
    {
      daysAgo: 3,
      time: '10:32',
      text: 'npm test',
      exitCode: 1,
      durationMs: 8200,
      output: [...TESTING, 'FAIL test/gift_cards.test.ts', '  expected 1500, received 0', 'Tests: 1 failed, 46 passed'],
    },
    {
      daysAgo: 3,
      time: '10:51',
      text: 'npm test',
      durationMs: 7900,
      output: [...TESTING, 'PASS test/gift_cards.test.ts', 'Tests: 47 passed'],
    },
    {
      daysAgo: 1,
      time: '17:20',
      text: './deploy staging',
      durationMs: 94_000,
      output: ['Building 4be21c7', 'Flags turned on: gift_cards', 'Live at https://staging.shop.example'],
    },
  ],
};

/** Archives a week of scripted commands, as a tmux server that has since ended would have left them. */
export async function archivePastWeek(stateFolder: string, home: string): Promise<void> {
  const logs = Object.entries(PAST).map(([folder, commands], index) => pastLog(index, folder, home, commands));
  const archive = new LocalArchive(archivePath(stateFolder));
  try {
    await archive.write(logs);
  } catch (error) {
    // The rest of the demo works without an archive, and its daemon says what is wrong.
    if (!(error instanceof ArchiveFault)) throw error;
  } finally {
    archive.close();
  }
}

function pastLog(index: number, folder: string, home: string, commands: PastCommand[]): LogChanges {
  const logId = `past-${folder}`;
  const cwd = join(home, folder);
  const events = commands.map((command, position): EventChange => {
    const { text, exitCode = 0, durationMs, output } = command;
    const identity = { id: String(position), ts: startOf(command), source: 'screen' } as const;
    return {
      event: {
        ...identity,
        ref: refOf(logId, identity),
        order: identity.id,
        seq: position + 1,
        kind: 'command',
        historical: false,
        text,
        cwd,
        meta: { exit_code: exitCode, duration_ms: durationMs, lines: output.length },
        body: output.join('\n'),
      },
      origin: { session: 'work', window_index: index, window_name: folder },
      cwd,
      at: identity.ts,
    };
  });
  const closedAt = Math.max(...events.map(({ at }) => at));
  return { logId, server: 'past', paneId: `%${index}`, savedAt: closedAt, closedAt, events, removed: [] };
}

function startOf({ daysAgo, time }: PastCommand): number {
  const [hours = 0, minutes = 0] = time.split(':').map(Number);
  const date = new Date();
  date.setDate(date.getDate() - daysAgo);
  return date.setHours(hours, minutes, 0, 0);
}
