import { homedir } from 'node:os';
import { titleOf } from '../../client/describe.ts';
import { formatDateTime, formatDuration } from '../../client/format.ts';
import { wasStoppedByUser } from '../../log/need.ts';
import type { HistoryEvent } from '../../protocol/history.ts';
import { oneLine } from '../../text/text.ts';

/** An event in words. Each is one line without a tab, and empty if it is not known. */
export function fieldsOf(event: HistoryEvent) {
  const { ref, ts, cwd = '', kind, text, meta } = event;
  const home = homedir();
  return {
    ref,
    time: ts === null ? '' : formatDateTime(ts),
    folder: oneLine(`${cwd}/`.startsWith(`${home}/`) ? `~${cwd.slice(home.length)}` : cwd),
    outcome: outcomeOf(event),
    duration: meta?.duration_ms === undefined ? '' : formatDuration(meta.duration_ms),
    text: kind === 'command' ? titleOf(event) : oneLine(`[${kind}] ${text}`),
  };
}

function outcomeOf(event: HistoryEvent): string {
  const { running, exit_code } = event.meta ?? {};
  if (running) return 'running';
  if (wasStoppedByUser(event)) return 'stopped';
  if (exit_code !== undefined) return exit_code === 0 ? 'ok' : `exit ${exit_code}`;
  if (!event.failed) return '';
  return event.kind === 'command' ? 'failed?' : 'failed';
}
