import { SHELL_NAMES, type ShellName } from '../../protocol/types.ts';
import type { Observation } from '../observation.ts';

/** Says which shell sits at a pane's prompt without the integration, or with version 1 of it. */
export class LackingInit {
  shell: ShellName | undefined;
  /** After a restart, a shell that has the integration says nothing until its next prompt. */
  #hasBeenSilent = false;

  /** A command has come to an end that no report told of. */
  noteUnreported(): void {
    this.#hasBeenSilent = true;
  }

  update(
    { capture, foreground, hasShellReportFile }: Observation,
    state: { isAtPrompt: boolean; isReporting: boolean },
  ): void {
    if (state.isReporting) this.#hasBeenSilent = false;
    if (!state.isAtPrompt || foreground.kind !== 'shell') return;
    const isLacking = !state.isReporting && (this.#hasBeenSilent || !hasShellReportFile);
    this.shell = isLacking ? SHELL_NAMES.find((name) => capture.facts.command.replace(/^-/, '') === name) : undefined;
  }
}
