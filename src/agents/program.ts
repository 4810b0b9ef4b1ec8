import { basename } from 'node:path';
import type { Agent, Program } from './agent.ts';

const INTERPRETER = /^(node(js)?|bun|(ba|da|z)?sh)$/;
const TAKES_VALUE = ['-r', '--require', '--import', '--loader'];
const PRINT_FLAG = /^(-[hpvV]|--(help|print|prompt|version))(=|$)/;
const BARE_WORD = /^[a-z][a-z\d-]*$/;

export function programOf(argv: string[]): Program {
  const isScript = (word: string, index: number) =>
    index > 0 && !word.startsWith('-') && !TAKES_VALUE.includes(argv[index - 1] ?? '');
  const isInterpreted = INTERPRETER.test(basename(argv[0] ?? '')) && !argv.slice(0, 3).includes('-c');
  const [path = '', ...args] = argv.slice(isInterpreted ? Math.max(0, argv.findIndex(isScript)) : 0);
  return { name: basename(path).replace(/^\.|-(un)?wrapped_*$|\.(exe|[cm]?js)$/g, ''), path, args };
}

export function isProgramOf({ name, installedAs }: Agent, program: Program): boolean {
  return program.name === name || Boolean(installedAs?.test(program.path));
}

/**
 * Whether its arguments could make it print and exit. That is all that they can tell: agents keep adding subcommands,
 * and `ps` shows the words of a quoted prompt as arguments.
 */
export function mayBeCommand({ sessionCommands }: Agent, args: string[]): boolean {
  const subcommand = args.find((word, index) => BARE_WORD.test(word) && !args[index - 1]?.startsWith('-'));
  if (subcommand && !sessionCommands?.includes(subcommand)) return true;
  return args.some((word) => PRINT_FLAG.test(word));
}

/** The word after any of these flags. */
export function argumentAfter(args: string[], ...flags: string[]): string | undefined {
  const words = args.flatMap((word) => (word.startsWith('--') ? word.split('=') : word));
  return words.find((_, index) => flags.includes(words[index - 1] ?? ''));
}
