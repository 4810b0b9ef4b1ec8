import { parseArgs } from 'node:util';
import { messageOf } from '../protocol/refusal.ts';
import { resolveSocket } from '../state/paths.ts';
import { type Command, type Invocation, UsageError } from './command.ts';
import { didYouMean } from './did-you-mean.ts';

const COMMON_OPTIONS = {
  socket: { type: 'string', short: 'S' },
  'socket-name': { type: 'string', short: 'L' },
  help: { type: 'boolean', short: 'h' },
  version: { type: 'boolean' },
} as const;

/** Splits the command line at the command's name. */
export function splitAtCommand(argv: string[]): { before: string[]; name: string | undefined; after: string[] } {
  const { tokens } = parseArgs({ args: argv, options: COMMON_OPTIONS, strict: false, tokens: true });
  const index = tokens.find((token) => token.kind === 'positional')?.index ?? argv.length;
  return { before: argv.slice(0, index), name: argv[index], after: argv.slice(index + 1) };
}

export function parseInvocation(command: Command, before: string[], after: string[]): Invocation | 'help' {
  if (command.passThrough && after.length === 1 && after[0] === '--help') return 'help';
  const { values, positionals } = parseStrictly(command, command.passThrough ? before : [...before, ...after]);
  if (values.help) return 'help';
  if (!command.passThrough) checkCount(command.usage ?? '', positionals);
  return {
    options: values as Invocation['options'],
    args: command.passThrough ? after : positionals,
    socket: resolveSocket({ path: values.socket, name: values['socket-name'] }),
  };
}

function parseStrictly(command: Command, args: string[]) {
  const options = { ...command.options, ...COMMON_OPTIONS };
  try {
    return parseArgs({ args, options, allowPositionals: true });
  } catch (error) {
    const unknown = /^Unknown option '(.+?)'/.exec(messageOf(error))?.[1];
    if (!unknown) throw new UsageError(messageOf(error));
    const flags = Object.keys(options).map((name) => `--${name}`);
    throw new UsageError(`Unknown option "${unknown}".${didYouMean(unknown, flags)}`);
  }
}

function checkCount(usage: string, args: string[]): void {
  const required = usage.replace(/\[.*\]/, '').match(/\S+/g) ?? [];
  const most = usage.includes('...') ? args.length : (usage.match(/\S+/g)?.length ?? 0);
  if (args.length < required.length) throw new UsageError(`Missing ${required[args.length]}.`);
  if (args.length > most) throw new UsageError(`Unexpected argument "${args[most]}".`);
}
