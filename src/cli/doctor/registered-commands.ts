import { parse } from 'jsonc-parser';
import { shellWords } from '../../text/shell-quote.ts';

const PROGRAM = /(?:^|\/)(?:panelog|dist\/cli\.js)$/;
const REGISTERED_SUBCOMMANDS = ['hook', 'mcp', 'shell-init'];
export const HOOK_BUNDLE = /\/dist\/hook\.cjs$/;

/** For each command in a settings file that runs panelog, its words as far as panelog's own. */
export function registeredCommands(name: string, text: string): string[][] {
  return commandsIn(name, text).flatMap((words) => {
    const at = words.findIndex((word, index) => isPanelog(word, words.slice(index + 1)));
    // Before panelog there may be the Node that runs it.
    return at === -1 ? [] : [words.slice(/(?:^|\/)node(?:js)?$/.test(words[at - 1] ?? '') ? at - 1 : at, at + 1)];
  });
}

function isPanelog(word: string, args: string[]): boolean {
  if (HOOK_BUNDLE.test(word)) return args[0] === '--agent';
  return PROGRAM.test(word) && word.includes('panelog') && args.some((arg) => REGISTERED_SUBCOMMANDS.includes(arg));
}

function commandsIn(name: string, text: string): string[][] {
  if (/\.jsonc?$/.test(name)) return commandsInValue(parse(text));
  if (name.endsWith('.toml')) return text.split(/^\s*\[/m).flatMap((table) => commandsInValue(commandOfTable(table)));
  return text
    .split('\n')
    .filter((line) => !/^\s*#/.test(line))
    .map((line) => shellWords(/\$\((.*shell-init.*)\)/.exec(line)?.[1] ?? line));
}

/** A hook's `command` is a line for the shell. An MCP server's is a program with `args`, or a list of words. */
function commandsInValue(value: unknown): string[][] {
  if (typeof value !== 'object' || value === null) return [];
  const { command, args } = value as Record<string, unknown>;
  if (Array.isArray(command)) return [command.map(String)];
  if (typeof command !== 'string') return Object.values(value).flatMap(commandsInValue);
  return [Array.isArray(args) ? [command, ...args.map(String)] : shellWords(command)];
}

/** Just the two keys, whose TOML values are JSON but for strings in single quotes. */
function commandOfTable(table: string): object {
  const pairs = [...table.matchAll(/^\s*(command|args)\s*=\s*(\[[^\]]*\]|.*)/gm)].map(([, key, value = '']) => {
    const json = value.replace(/"(?:\\.|[^"\\])*"|'([^']*)'/g, (basic, literal) => JSON.stringify(literal) ?? basic);
    return [key, parse(json)];
  });
  return Object.fromEntries(pairs);
}
