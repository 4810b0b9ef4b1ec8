import { DEFAULT_MAX_EVENTS } from '../log/pane-log.ts';
import type { Archiving } from '../protocol/history.ts';
import type { Fields } from './fields.ts';

export const DEFAULT_PORT = 7413;

export const SETTING_OPTIONS = [
  '@panelog-host',
  '@panelog-port',
  '@panelog-url',
  '@panelog-max-events',
  '@panelog-keep-closed',
  '@panelog-record-prompts',
  '@panelog-archive',
  '@panelog-archive-days',
  '@panelog-archive-mb',
  '@panelog-summarizer',
  '@panelog-notify-command',
  '@panelog-push-contact',
  '@panelog-status-line',
  '@panelog-wake',
  '@panelog-read-at-desk',
] as const;

type OptionName = (typeof SETTING_OPTIONS)[number];

export interface Settings {
  host: string;
  /** Null when the option is unset: the default port, or another if that is busy. */
  port: number | null;
  url: string;
  maxEvents: number;
  keepClosedSeconds: number;
  recordPrompts: boolean;
  /** For panes that do not say otherwise. */
  isArchiveOn: boolean;
  archiveLimits: { days: number; bytes: number };
  summarizer: string;
  notifyCommand: string;
  /** A `mailto:` or `https:` address, or empty. */
  pushContact: string;
  statusLine: boolean;
  /** Wake on writes to a pane's tty, where the system can; otherwise poll. */
  wake: boolean;
  /** A key pressed in a client marks the panes on its screen as read. */
  readAtDesk: boolean;
  /** A sentence for each option that was ignored because its value makes no sense. */
  problems: string[];
}

/** An on/off option in any usual spelling; null when it is unset or something else. */
export function parseSwitch(value: string): boolean | null {
  if (/^\s*(on|yes|true|1)\s*$/i.test(value)) return true;
  return /^\s*(off|no|false|0)\s*$/i.test(value) ? false : null;
}

/** `unclear` records nothing, as `off` does, but deletes nothing either: the user may have meant either. */
export type PrivacySwitch = 'on' | 'off' | 'unclear';

/** A privacy option that is on unless it is set. */
export function parsePrivacySwitch(value: string): PrivacySwitch {
  const isOn = value.trim() === '' || parseSwitch(value);
  if (isOn === null) return 'unclear';
  return isOn ? 'on' : 'off';
}

function parseContact(value: string): string | null {
  if (/^https:\/\/\S+$/i.test(value)) return URL.canParse(value) ? value : null;
  const email = /^(?:mailto:\s*)?([^\s@:/]+@[^\s@]+)$/i.exec(value)?.[1];
  return email ? `mailto:${email}` : null;
}

/** What holds for a pane while one of its privacy options makes no sense. */
const MEANWHILE = {
  '@panelog-watch': 'the pane is neither recorded nor served, and nothing is deleted',
  '@panelog-archive': 'the pane is not archived, and nothing is deleted',
  '@panelog-allow-input': 'it is off',
  '@panelog-allow-probe': 'it is off',
};

export const PANE_SWITCHES = Object.keys(MEANWHILE) as (keyof typeof MEANWHILE)[];

export function switchProblems(options: Fields<keyof typeof MEANWHILE>): string[] {
  return PANE_SWITCHES.filter((name) => parsePrivacySwitch(options[name]) === 'unclear').map(
    (name) => `${name} must be on or off, not "${options[name].trim()}". Until then ${MEANWHILE[name]}.`,
  );
}

export function parseArchiving(options: Fields<'@panelog-archive' | '@panelog-record-prompts'>): Archiving {
  if (parsePrivacySwitch(options['@panelog-archive']) !== 'on') return 'nothing';
  return parsePrivacySwitch(options['@panelog-record-prompts']) === 'on' ? 'all' : 'no prompts';
}

export function parseSettings(options: Partial<Fields<OptionName>>): Settings {
  const problems: string[] = [];
  const text = (name: OptionName): string => options[name]?.trim() ?? '';

  const reject = (name: OptionName, expected: string): null => {
    if (text(name) !== '') problems.push(`${name} must be ${expected}, not "${text(name)}".`);
    return null;
  };
  const integer = (name: OptionName, min: number, max: number): number | null => {
    const value = /^\d+$/.test(text(name)) ? Number(text(name)) : Number.NaN;
    return value >= min && value <= max ? value : reject(name, `a whole number from ${min} to ${max}`);
  };
  // What is deleted by mistake cannot be had back, so a limit that makes no sense is no limit.
  const limit = (name: OptionName, usual: number, most: number): number =>
    text(name) === '' ? usual : (integer(name, 1, most) ?? most);
  const onOff = (name: OptionName): boolean | null => parseSwitch(text(name)) ?? reject(name, 'on or off');

  return {
    host: text('@panelog-host') || '127.0.0.1',
    port: integer('@panelog-port', 0, 65_535),
    url: text('@panelog-url'),
    maxEvents: integer('@panelog-max-events', 1, 20_000) ?? DEFAULT_MAX_EVENTS,
    keepClosedSeconds: integer('@panelog-keep-closed', 0, 30 * 86_400) ?? 1800,
    recordPrompts: onOff('@panelog-record-prompts') ?? text('@panelog-record-prompts') === '',
    isArchiveOn: parsePrivacySwitch(text('@panelog-archive')) === 'on',
    archiveLimits: {
      days: limit('@panelog-archive-days', 90, 36_500),
      bytes: limit('@panelog-archive-mb', 1024, 1_000_000) * 1_000_000,
    },
    summarizer: text('@panelog-summarizer'),
    notifyCommand: text('@panelog-notify-command'),
    pushContact:
      parseContact(text('@panelog-push-contact')) ?? reject('@panelog-push-contact', 'an email or https address') ?? '',
    statusLine: onOff('@panelog-status-line') ?? false,
    wake: onOff('@panelog-wake') ?? true,
    readAtDesk: onOff('@panelog-read-at-desk') ?? true,
    problems,
  };
}
