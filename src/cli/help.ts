import { CATALOGUE } from './catalogue.ts';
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

/** A sentence that offers the nearest of `candidates`, with a leading space; empty when none is near. */
export function didYouMean(typed: string, candidates: readonly string[]): string {
  const word = typed.toLowerCase().slice(0, 40);
  const [nearest] = candidates
    .map((candidate) => ({ candidate, distance: candidate.startsWith(word) ? 1 : editDistance(word, candidate) }))
    .filter(({ distance }) => distance <= 2)
    .sort((left, right) => left.distance - right.distance);
  return nearest ? ` Did you mean "${nearest.candidate}"?` : '';
}

function editDistance(from: string, to: string): number {
  let previous = Array.from({ length: to.length + 1 }, (_, index) => index);
  for (const [row, letter] of [...from].entries()) {
    const current = [row + 1];
    for (const [column, target] of [...to].entries()) {
      const replace = (previous[column] ?? 0) + (letter === target ? 0 : 1);
      current.push(Math.min(replace, (previous[column + 1] ?? 0) + 1, (current[column] ?? 0) + 1));
    }
    previous = current;
  }
  return previous.at(-1) ?? 0;
}

function spell(flag: string, option: Option): string {
  return `${option.short ? `-${option.short}, ` : ''}--${flag}${option.type === 'string' ? ` ${option.value}` : ''}`;
}

function table(rows: [string, string][]): string {
  const width = Math.max(...rows.map(([left]) => left.length));
  return rows.map(([left, right]) => `  ${left.padEnd(width)}  ${right}`).join('\n');
}

function paragraphs(...parts: (string | undefined)[]): string {
  return parts.filter(Boolean).join('\n\n');
}
