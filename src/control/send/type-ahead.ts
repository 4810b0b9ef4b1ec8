import { setTimeout as delay } from 'node:timers/promises';
import type { PaneStatus } from '../../protocol/types.ts';
import type { Screen } from '../../screen/screen.ts';
import type { InputState } from '../../tmux/input-state.ts';
import { unsafe } from '../pane-keyboard.ts';
import { readAgent } from '../reading.ts';
import { isUnread, type Tty } from '../tty.ts';

/** A program may be just starting, or busy with its last line. */
const LOOKS = 5;
const LOOK_MS = 200;

/** The terminal keeps a line that nothing reads, and gives it to whatever asks next. Refuses where that would happen. */
export async function refuseTypeAhead({ pid, tty, command }: InputState): Promise<void> {
  for (let look = 0; look < LOOKS; look++) {
    if (!(await isUnread(tty, pid))) return;
    await delay(LOOK_MS);
  }
  throw unsafe(`${command} is not reading input, so this would wait and answer whatever is asked next.`);
}

export function refuseStartingAgent(screen: Screen, status: PaneStatus, { readsKeys }: Tty): void {
  const reading = readAgent(screen, status);
  if (reading && !reading.input && !reading.dialog && (!readsKeys || !screen.rows.some(Boolean))) {
    throw unsafe('The agent is still starting, and the input would go to whatever it asks first.');
  }
}
