import { version } from '../../package.json';
import { hasStatus } from '../client/http.ts';
import { messageOf } from '../protocol/refusal.ts';
import { parseInvocation, splitAtCommand } from './arguments.ts';
import { CATALOGUE } from './catalogue.ts';
import { type Command, UsageError } from './command.ts';
import { didYouMean } from './did-you-mean.ts';
import { commandHelp, generalHelp } from './help.ts';
import { print, warn } from './output.ts';

// `panelog log | head` closes the pipe early, which is no failure.
process.stdout.on('error', () => process.exit());
process.stderr.on('error', () => {});

const { before, name, after } = splitAtCommand(process.argv.slice(2));
const isKnown = name !== undefined && Object.hasOwn(CATALOGUE, name);

try {
  await run();
} catch (error) {
  warn(`panelog: ${messageOf(error)}`);
  if (error instanceof UsageError) warn(`See "panelog ${isKnown ? `${name} ` : ''}--help".`);
  process.exitCode = error instanceof UsageError ? 2 : 1;
}

async function run(): Promise<void> {
  if (before.includes('--version')) return print(version);
  if (name === undefined || name === 'help') return print(generalHelp());
  if (!isKnown) throw new UsageError(`Unknown command "${name}".${didYouMean(name, Object.keys(CATALOGUE))}`);

  const command: Command = (await import(`./commands/${name}.ts`)).default;
  const invocation = parseInvocation(command, before, after);
  if (invocation === 'help') return print(commandHelp(name, command));
  try {
    await command.run(invocation);
  } catch (error) {
    if (hasStatus(error, 0)) await (await import('../tmux/run.ts')).assertMayConnect(invocation.socket);
    throw error;
  }
}
