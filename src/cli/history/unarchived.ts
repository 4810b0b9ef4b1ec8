import { Api } from '../../client/api.ts';
import { gapOverCommand } from '../../client/wait/ending.ts';
import { redactEvent } from '../../log/redact-event.ts';
import { lightFetch } from '../../popup/light-fetch.ts';
import { Refusal } from '../../protocol/refusal.ts';
import type { EventWithBody } from '../../protocol/types.ts';
import { readDaemonAddress } from '../../state/daemon-address.ts';

const PATIENCE_MS = 2000;

/**
 * A live pane's last command or reply, if the archive does not have it: the archive may be off or at fault, or the
 * command private. The archive's own last one would be an earlier one.
 */
export async function lastUnarchived(
  socket: string,
  paneId: string,
): Promise<(EventWithBody & { body: string }) | null> {
  const address = readDaemonAddress(socket);
  if (!address) return null;
  const signal = AbortSignal.timeout(PATIENCE_MS);
  const api = new Api({ ...address, fetch: (url, init) => lightFetch(url, { ...init, signal }) });
  const { events } = await api.events(paneId).catch(() => ({ events: [] }));
  const candidates = events.filter(({ kind }) => kind === 'command' || kind === 'reply');
  // In its own pane, the command that runs is this one.
  const last = candidates.at(paneId === process.env.TMUX_PANE && candidates.at(-1)?.meta?.running ? -2 : -1);
  const gap = last?.kind === 'command' ? gapOverCommand(events) : undefined;
  if (gap) {
    const advice = `"panelog log ${paneId} --output" has what was seen, and "panelog shell-init" prevents this.`;
    throw new Refusal(404, 'unknown_event', `The last command of pane ${paneId} was not seen. ${gap.text} ${advice}`);
  }
  if (!last || (last.ref && (await api.flushHistory().catch(() => null))?.written !== false)) return null;
  const opened = await api.event(paneId, last.id).catch(() => null);
  return opened?.body === undefined ? null : redactEvent({ ...opened, body: opened.body }, events);
}
