import type { Consent } from '../protocol/responses.ts';
import { nameFields, parseRecords, recordFormat } from './fields.ts';
import { runTmux } from './run.ts';
import { parseSwitch } from './settings.ts';

/** For each tmux flag that would send keys astray, the end of a sentence that starts with the pane. */
export const OBSTACLES = {
  pane_dead: 'has no program running',
  pane_in_mode: 'is in copy mode or another tmux mode',
  pane_synchronized: 'has synchronize-panes on, so other panes would get the keys too',
  pane_input_off: 'has its input turned off',
};
const CONSENTS = ['@panelog-allow-input', '@panelog-allow-probe'] as const;
const FACTS = ['mouse_any_flag', 'mouse_sgr_flag', 'pane_pid', 'pane_tty', 'pane_current_command'] as const;
const FIELDS = [...CONSENTS, ...FACTS, ...Object.keys(OBSTACLES)];

/** What tmux says, at this moment, about whether and how a pane may be typed into. */
export interface InputState {
  allows: Record<Consent, boolean>;
  /** One of `OBSTACLES`. */
  obstacle: string | null;
  /** The program listens for mouse reports in SGR form. */
  takesMouse: boolean;
  pid: number;
  tty: string;
  command: string;
  /** Changes, in whole seconds, when a person whose terminal is on this pane presses a key or moves the mouse. */
  userActivity: string;
}

/** Null when the pane is gone. */
export async function readInputState(socket: string, pane: string): Promise<InputState | null> {
  const isThisPane = `#{==:#{pane_id},${pane}}`;
  const output = await runTmux(socket, [
    ['list-panes', '-a', '-f', isThisPane, '-F', recordFormat(FIELDS).slice(1, -1)],
    ['list-clients', '-F', `#{?${isThisPane},#{client_activity},}`],
    // Output loses its last newline, which a record needs.
    ['display-message', '-p', 'end'],
  ]);
  // A pane in a linked window is listed once for each of its sessions, and each has to agree.
  const records = parseRecords(output);
  const listings = records.map(({ values }) => nameFields(FIELDS, values));
  const isOn = (option: string) => listings.every((listing) => parseSwitch(listing[option] ?? ''));
  const [fields] = listings;
  if (!fields) return null;
  return {
    allows: { input: isOn('@panelog-allow-input'), probe: isOn('@panelog-allow-probe') },
    obstacle: Object.entries(OBSTACLES).find(([flag]) => Number(fields[flag]) > 0)?.[1] ?? null,
    takesMouse: fields.mouse_any_flag === '1' && fields.mouse_sgr_flag === '1',
    pid: Number(fields.pane_pid),
    tty: fields.pane_tty ?? '',
    command: fields.pane_current_command ?? '',
    userActivity: records.at(-1)?.trailing.match(/\d+/g)?.join() ?? '',
  };
}

/** What stands in for a closed pane: its session or, if that has ended too, the server. */
export interface SessionState {
  /** The session's id, or null for the server. */
  id: string | null;
  /** Where a new window goes. */
  target: string;
  allowsInput: boolean;
}

export async function readSessionState(socket: string, name: string): Promise<SessionState> {
  const listing = await runTmux(socket, [['list-sessions', '-F', '#{session_id} #{session_name}']]);
  const sessions = [...listing.matchAll(/^(?<id>\S+) (?<name>.*)$/gm)].map(({ groups }) => groups);
  const id = sessions.find((session) => session?.name === name)?.id ?? null;
  const value = await runTmux(socket, [['show-options', '-Aqv', ...(id ? ['-t', id] : ['-g']), CONSENTS[0]]]);
  return { id, target: `${id ?? sessions[0]?.id}:`, allowsInput: Boolean(parseSwitch(value)) };
}
