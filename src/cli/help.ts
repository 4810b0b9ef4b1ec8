import { CATALOGUE } from './catalogue.ts';
import { columns } from './columns.ts';
import type { Command, Option } from './command.ts';

const SERVER_OPTIONS: [string, string][] = [
  ['-S PATH', "The tmux server's socket"],
  ['-L NAME', "The tmux server's name"],
];

export function generalHelp(): string {
  return paragraphs(
    'panelog: what happened in this tmux pane?',
    'Usage: panelog [-S PATH | -L NAME] COMMAND',
    table(Object.entries(CATALOGUE)),
    'Each command has its own help. Example:\n  panelog log --help',
  );
}

export function commandHelp(name: string, { usage, details, options = {}, examples }: Command): string {
  const flags = Object.entries(options).map(([flag, option]): [string, string] => [spell(flag, option), option.help]);
  return paragraphs(
    `${CATALOGUE[name]}.`,
    `Usage: panelog ${name} ${usage ?? ''}`.trimEnd(),
    details,
    `Options:\n${table([...flags, ...SERVER_OPTIONS])}`,
    `Example${examples.length > 1 ? 's' : ''}:\n${examples.map((example) => `  ${example}`).join('\n')}`,
  );
}

function spell(flag: string, option: Option): string {
  return `${option.short ? `-${option.short}, ` : ''}--${flag}${option.type === 'string' ? ` ${option.value}` : ''}`;
}

function table(rows: [string, string][]): string {
  const lines = columns('ll', rows);
  return lines.map((line) => `  ${line}`).join('\n');
}

function paragraphs(...parts: (string | undefined)[]): string {
  return parts.filter(Boolean).join('\n\n');
}
