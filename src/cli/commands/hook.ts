import { HOOKABLE_AGENTS, type HookableAgent } from '../../hooks/registration.ts';
import { runHook } from '../../hooks/run-hook.ts';
import { defineCommand, UsageError } from '../command.ts';
import { didYouMean } from '../did-you-mean.ts';
import { installedHookSettings } from '../hook-settings.ts';
import { printExact, warn } from '../output.ts';

const ADVICE: Record<HookableAgent, string> = {
  claude: 'Pass this to "claude --settings", or let "panelog claude" do it.',
  gemini: 'Merge this into ~/.gemini/settings.json.',
  qwen: 'Merge this into ~/.qwen/settings.json.',
  kimi: 'Append this to ~/.kimi-code/config.toml.',
};

export default defineCommand({
  usage: '[settings [AGENT]]',
  details: [
    'Alone, it takes one payload on stdin, prints nothing and always succeeds.',
    `"settings" prints what registers the hook with AGENT: ${HOOKABLE_AGENTS.join(', ')}. The default is claude.`,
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
    if (process.stdout.isTTY) warn(`\n${ADVICE[agent]}`);
  },
});

function hookableAgent(name: string): HookableAgent {
  const agent = HOOKABLE_AGENTS.find((known) => known === name.toLowerCase());
  if (agent) return agent;
  throw new UsageError(`There is no hook for "${name}". Choose one of ${HOOKABLE_AGENTS.join(', ')}.`);
}
