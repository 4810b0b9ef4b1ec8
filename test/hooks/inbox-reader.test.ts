import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { InboxReader } from '../../src/hooks/inbox-reader.ts';
import { sandbox } from '../support/sandbox.ts';

test('a removed inbox is made again at the next sweep, and not under the hands of whoever removes it', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  const inbox = join(sandbox().folder, 'inbox');
  const reader = new InboxReader(inbox, vi.fn(), expect.fail);
  onTestFinished(() => vi.useRealTimers() && reader.close());
  await reader.drain();

  rmSync(inbox, { recursive: true });
  await delay(50);
  expect(existsSync(inbox)).toBe(false);
  await vi.runOnlyPendingTimersAsync();
  expect(existsSync(inbox)).toBe(true);
});
