import { Popup } from '../../popup/popup.ts';
import { openTerminal } from '../../popup/terminal/tty.ts';
import { actionsFor } from './actions.ts';

/** Shows a pane's history, or without one the overview, until the user ends the process. */
export function launchPopup(socket: string, paneId: string | undefined): void {
  const popup = new Popup(openTerminal(), actionsFor(socket), paneId);
  // tmux closes a popup as soon as its program ends, and would take the error with it.
  process.on('uncaughtException', (error) => popup.showCrash(error));
  popup.run();
}
