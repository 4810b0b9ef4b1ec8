import { basename } from 'node:path';
import type { Program } from './agent.ts';

const INTERPRETER = /^(node(js)?|bun|(ba|da|z)?sh)$/;
const TAKES_VALUE = ['-r', '--require', '--import', '--loader'];
const PRINTS_AND_EXITS = ['-h', '--help', '-v', '-V', '--version'];

export function programOf(argv: string[]): Program {
  const isScript = (word: string, index: number) =>
    index > 0 && !word.startsWith('-') && !TAKES_VALUE.includes(argv[index - 1] ?? '');
  const isInterpreted = INTERPRETER.test(basename(argv[0] ?? '')) && !argv.slice(0, 3).includes('-c');
  const [path = '', ...args] = argv.slice(isInterpreted ? Math.max(0, argv.findIndex(isScript)) : 0);
  return { name: basename(path).replace(/^\.|\.(exe|[cm]?js)$/g, ''), path, args };
}

/** Whether a program was given none of the flags, and none of the subcommands, that make it an ordinary command. */
export function isInteractive({ args }: Program, batchWords: string): boolean {
  const batch = [...PRINTS_AND_EXITS, ...batchWords.split(' ')];
  return !args.some((word, index) => (index === 0 || word.startsWith('-')) && batch.includes(word.split('=')[0] ?? ''));
}

/** The word after any of these flags. */
export function argumentAfter(args: string[], ...flags: string[]): string | undefined {
  const words = args.flatMap((word) => (word.startsWith('--') ? word.split('=') : word));
  return words.find((_, index) => flags.includes(words[index - 1] ?? ''));
}
