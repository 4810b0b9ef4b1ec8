import { runTmux } from './run.ts';

const IN_USE_SECONDS = 60;
const FORMAT = '#{client_activity} #{?window_zoomed_flag,#{pane_id},#{P:#{pane_id} }}';

/** The panes on the screens of the clients that had a key pressed lately. Empty when nobody is at a terminal. */
export async function panesInSight(socket: string): Promise<Set<string>> {
  const clients = (await runTmux(socket, [['list-clients', '-F', FORMAT]])).split('\n');
  const panes = clients.flatMap((client) => {
    const [activeAt, ...paneIds] = client.trim().split(' ');
    return Date.now() / 1000 - Number(activeAt) <= IN_USE_SECONDS ? paneIds : [];
  });
  return new Set(panes);
}
