import { type Pane, SHELL_NAMES } from '../../protocol/types.ts';
import { rcFile, shellInitLine } from '../../state/shell-init-line.ts';
import { type CheckResult, warning } from './finding.ts';

const MAX_NAMED = 8;

/** A warning for each kind of shell that runs somewhere without the integration. */
export function checkShells(panes: readonly Pane[]): CheckResult[] {
  return SHELL_NAMES.flatMap((shell) => {
    const ids = panes
      .filter((pane) => !pane.closed && pane.lacks_shell_init?.shell === shell)
      .map(({ pane_id }) => pane_id);
    if (ids.length === 0) return [];
    const named =
      ids.slice(0, MAX_NAMED).join(' ') + (ids.length > MAX_NAMED ? ` and ${ids.length - MAX_NAMED} more` : '');
    return warning(
      'shell-init',
      `${shell} lacks it in ${named}, so commands are guessed from the screen.`,
      `Run "panelog shell-init ${shell} --install", which adds this to ${rcFile(shell)}: ${shellInitLine(shell)}`,
    );
  });
}
