import { CLIENTS_COMMAND, type ListedClient, parseClient } from './clients.ts';
import { type Fields, nameFields, parseRecords, recordFormat } from './fields.ts';
import {
  PANE_SWITCHES,
  type PrivacySwitch,
  parsePrivacySwitch,
  parseSettings,
  SETTING_OPTIONS,
  type Settings,
  switchProblems,
} from './settings.ts';

const SERVER_FIELDS = ['pid', 'start_time', 'version', ...SETTING_OPTIONS] as const;
const PULSE_FIELDS = [
  'window_activity',
  'history_size',
  'pane_width',
  'pane_height',
  'pane_dead',
  'pane_dead_status',
] as const;
// This runs for every pane, all day. It leaves out the command and the path, for which tmux reads /proc.
const PANE_FIELDS = [
  'pane_id',
  'pane_tty',
  ...PULSE_FIELDS,
  ...PANE_SWITCHES,
  'session_id',
  'session_attached',
  'session_last_attached',
  'session_activity',
  'session_name',
  'window_index',
  'window_name',
  'pane_index',
  'window_panes',
] as const;

type PaneFields = Fields<(typeof PANE_FIELDS)[number]>;

export const SERVER_SCRIPT = `display-message -p ${recordFormat(SERVER_FIELDS)}`;
export const LISTING_COMMANDS = [SERVER_SCRIPT, `list-panes -a -F ${recordFormat(PANE_FIELDS)}`, CLIENTS_COMMAND];

/** Pane ids start again with every server, so whatever is stored about a pane is keyed by this too. */
export interface ServerIdentity {
  pid: number;
  /** Unix seconds. */
  startTime: number;
}

export interface ListedPane {
  id: string;
  tty: string;
  isDead: boolean;
  session: string;
  windowIndex: number;
  windowName: string;
  paneIndex: number;
  windowPanes: number;
  watch: PrivacySwitch;
  /** `mixed` when the sessions that have its window disagree. A capture tells of only one of them. */
  archive: PrivacySwitch | 'mixed';
  /** A sentence for each of its privacy options whose value makes no sense. */
  problems: string[];
  /** Whether a client is attached to `session`. */
  isAttached: boolean;
  historySize: number;
  /** Changes when the pane may have: on output anywhere in its window (once a second at most), or on a resize. */
  pulse: string;
}

export interface Listing {
  server: ServerIdentity;
  version: string;
  settings: Settings;
  panes: ListedPane[];
  clients: ListedClient[];
  /** When the last key was pressed in each session, by its id, in Unix seconds. */
  lastKeys: Map<string, number>;
}

/** Null when the server did not answer. */
export function parseListing(output: string): Listing | null {
  const [first, ...rest] = parseRecords(output);
  if (!first) return null;
  const fields = nameFields(SERVER_FIELDS, first.values);

  const records = rest.map(({ values }) => values);
  const isPane = ([id = '']: string[]): boolean => id.startsWith('%');

  // A window of a session group, or a linked one, is listed under each of its sessions. The one in use names it.
  const rows = records.filter(isPane).map((values) => nameFields(PANE_FIELDS, values));
  const panes = new Map<string, ListedPane>();
  for (const pane of rows.map(parsePane)) {
    const earlier = panes.get(pane.id);
    panes.set(pane.id, earlier ? inBothSessions(earlier, pane) : pane);
  }
  return {
    server: { pid: Number(fields.pid), startTime: Number(fields.start_time) },
    version: fields.version,
    settings: parseSettings(fields),
    panes: [...panes.values()],
    clients: records.filter((values) => !isPane(values)).map(parseClient),
    lastKeys: new Map(rows.filter(hasHadKey).map((row) => [row.session_id, Number(row.session_activity)])),
  };
}

export function serverName({ pid, startTime }: ServerIdentity): string {
  return `${pid}-${startTime}`;
}

export function isSameServer(left: ServerIdentity, right: ServerIdentity): boolean {
  return left.pid === right.pid && left.startTime === right.startTime;
}

function inBothSessions(first: ListedPane, second: ListedPane): ListedPane {
  const watch = first.watch === 'off' || second.watch === 'on' ? first.watch : second.watch;
  const named = second.isAttached && !first.isAttached ? second : first;
  const archive = first.archive === second.archive ? first.archive : 'mixed';
  return { ...named, watch, archive, problems: [...first.problems, ...second.problems] };
}

/** Attaching counts as activity too. */
function hasHadKey({ session_last_attached, session_activity }: PaneFields): boolean {
  const attachedAt = Number(session_last_attached);
  return attachedAt > 0 && Number(session_activity) > attachedAt;
}

function parsePane(fields: PaneFields): ListedPane {
  return {
    id: fields.pane_id,
    tty: fields.pane_tty,
    isDead: fields.pane_dead === '1',
    session: fields.session_name,
    windowIndex: Number(fields.window_index),
    windowName: fields.window_name,
    paneIndex: Number(fields.pane_index),
    windowPanes: Number(fields.window_panes),
    isAttached: Number(fields.session_attached) > 0,
    watch: parsePrivacySwitch(fields['@panelog-watch']),
    archive: parsePrivacySwitch(fields['@panelog-archive']),
    problems: switchProblems(fields),
    historySize: Number(fields.history_size),
    pulse: PULSE_FIELDS.map((name) => fields[name]).join(),
  };
}
