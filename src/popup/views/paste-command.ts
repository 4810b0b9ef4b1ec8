import { paneLabel } from '../../protocol/pane-names.ts';
import { REDACTED } from '../../text/secrets/values.ts';
import { asOneLine } from '../../text/shell-quote.ts';
import { clip, plainText } from '../../text/text.ts';
import type { KeyBinding } from '../key-bindings.ts';
import { pasteAndJump } from '../pane-commands.ts';
import type { Host } from '../view.ts';
import { confirm } from '../widgets/menu.ts';

const HINT_NAME_LENGTH = 12;
const SEVERAL_LINES = 'A shell may run a line as soon as it is pasted, so these go in as one line that does the same.';
const SECRET_GONE = `A secret was taken out before it was stored, and ${REDACTED} stands in its place.`;

/** The key that puts a command into the popup's pane, if that is still open. */
export function pasteCommandBindings(host: Host, command: string): KeyBinding[] {
  const pane = host.client.panes.get(host.paneId ?? '');
  if (!pane || pane.closed) return [];
  const name = paneLabel(pane);
  return [
    {
      keys: ['P'],
      help: `Paste the command into ${name}, without running it`,
      hint: `paste in ${clip(name, HINT_NAME_LENGTH)}`,
      run: () => pasteCommand(host, pane.pane_id, command),
    },
  ];
}

/** No newline is ever sent: tmux does not tell whether the program in a pane would take one for Enter. */
function pasteCommand(host: Host, paneId: string, command: string): void {
  const lines = plainText(command).replace(/\n+$/, '').split('\n');
  const paste = () => pasteAndJump(host, paneId, lines.length > 1 ? asOneLine(lines) : lines.join(''));
  const text = [lines.length > 1 && SEVERAL_LINES, command.includes(REDACTED) && SECRET_GONE].filter(Boolean).join(' ');
  if (text) confirm(host, { title: 'This will not look as you typed it', text }, 'Paste it', paste);
  else paste();
}
