import { nameFields, parseRecords, recordFormat } from './fields.ts';
import { runTmux } from './run.ts';

const IN_USE_SECONDS = 60;
const SHOWN_PANES = '?window_zoomed_flag,#{pane_id},#{P:#{pane_id} }';
const FIELDS = ['client_pid', 'session_id', 'client_created', 'client_activity', 'client_flags', SHOWN_PANES] as const;

export const CLIENTS_COMMAND = `list-clients -F ${recordFormat(FIELDS)}`;

export interface ListedClient {
  pid: number;
  sessionId: string;
  /** When it attached, and when a key was last pressed in it after that, in Unix seconds. */
  attachedAt: number;
  keyAt: number | null;
  /** Its terminal has the focus, as far as tmux has been told. tmux takes the news of a change for a key. */
  isFocused: boolean;
  /** The panes on its screen. */
  panes: string[];
}

export function parseClient(values: readonly string[]): ListedClient {
  const fields = nameFields(FIELDS, values);
  const attachedAt = Number(fields.client_created);
  const activeAt = Number(fields.client_activity);
  return {
    pid: Number(fields.client_pid),
    sessionId: fields.session_id,
    attachedAt,
    keyAt: activeAt > attachedAt ? activeAt : null,
    isFocused: fields.client_flags.split(',').includes('focused'),
    panes: fields[SHOWN_PANES].trim().split(' '),
  };
}

/** The panes on the screens of the clients that were used lately. Empty when nobody is at a terminal. */
export async function panesInSight(socket: string): Promise<Set<string>> {
  const output = await runTmux(socket, [['list-clients', '-F', recordFormat(FIELDS).slice(1, -1)]]);
  const clients = parseRecords(output).map(({ values }) => parseClient(values));
  const inUse = clients.filter(({ attachedAt, keyAt }) => Date.now() / 1000 - (keyAt ?? attachedAt) <= IN_USE_SECONDS);
  return new Set(inUse.flatMap(({ panes }) => panes));
}
