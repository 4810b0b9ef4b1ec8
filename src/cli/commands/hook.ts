import { type AgentWith, agentsWith } from '../../agents/registry.ts';
import { runHook } from '../../hooks/run-hook.ts';
import { defineCommand, UsageError } from '../command.ts';
import { didYouMean } from '../did-you-mean.ts';
import { installedHookSettings } from '../hook-settings.ts';
import { printExact, warn } from '../output.ts';

const HOOKABLE_AGENTS = agentsWith('hook');
const NAMES = HOOKABLE_AGENTS.map(({ name }) => name).join(', ');

export default defineCommand({
  usage: '[settings [AGENT]]',
  details: [
    'Alone, it takes one payload on stdin, prints nothing and always succeeds.',
    `"settings" prints what registers the hook with AGENT: ${NAMES}. The default is claude.`,
  ].join('\n'),
  options: { agent: { type: 'string', value: 'AGENT', help: 'The agent that sent the payload' } },
  examples: ['claude --settings "$(panelog hook settings)"', 'panelog hook settings gemini'],
  async run({ args: [action, name], options }) {
    if (action === undefined) return runHook(options.agent);
    if (action !== 'settings') {
      throw new UsageError(`Unexpected argument "${action}".${didYouMean(action, ['settings'])}`);
    }

    const agent = hookableAgent(name ?? options.agent ?? 'claude');
    printExact(await installedHookSettings(agent));
    if (process.stdout.isTTY) warn(`\n${agent.hook.advice}`);
  },
});

function hookableAgent(name: string): AgentWith<'hook'> {
  const agent = HOOKABLE_AGENTS.find((known) => known.name === name.toLowerCase());
  if (agent) return agent;
  throw new UsageError(`There is no hook for "${name}". Choose one of ${NAMES}.`);
}
