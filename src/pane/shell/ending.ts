import type { PaneLog } from '../../log/pane-log.ts';
import { gapDraft } from '../../screen/progress.ts';

/** Logs how the program of a pane ended, which tmux knows for as long as `remain-on-exit` keeps the pane. */
export function logExit(log: PaneLog, exitCode: number, date: number | null): void {
  // After a restart the restored log has it already.
  if (date === null && log.events.at(-1)?.meta?.reason === 'exited') return;
  const meta = { reason: 'exited', exit_code: exitCode };
  log.append({
    kind: 'notice',
    text: 'The program ended',
    ts: date,
    source: 'screen',
    historical: date === null,
    meta,
  });
}

/** tmux drops a pane's screen with the pane, so what was printed after the last capture cannot be had. */
export function logCutShort(log: PaneLog, date: number): void {
  log.append(gapDraft('closed', date));
}
