import { escapeFormat, runTmux } from './run.ts';

const SHOWN_MS = '8000';

/** Shows a line in the status bar of every attached client. */
export async function announce(socket: string, text: string): Promise<void> {
  const clients = await runTmux(socket, [['list-clients', '-F', '#{client_name}']]);
  const message = escapeFormat(`panelog: ${text}`).replaceAll('%', '%%');
  const targets = clients === '' ? [[]] : clients.split('\n').map((client) => ['-c', client]);
  await runTmux(
    socket,
    targets.map((target) => ['display-message', '-d', SHOWN_MS, ...target, message]),
  );
}
