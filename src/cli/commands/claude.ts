import { constants } from 'node:os';
import { dirname, join } from 'node:path';
import { writeFile } from 'atomically';
import { execa } from 'execa';
import { claude as claudeCode } from '../../agents/claude/index.ts';
import { stateRoot } from '../../state/paths.ts';
import { makePrivateFolder } from '../../state/state-file.ts';
import { hashText } from '../../text/text.ts';
import { defineCommand } from '../command.ts';
import { installedHookSettings } from '../hook-settings.ts';

const PLUGIN_MANIFEST = { name: 'panelog', description: "Reports this session's events to panelog" };

export default defineCommand({
  usage: '[ARGS...]',
  details: 'Every argument goes to claude as it is, --settings included. No settings file is changed.',
  passThrough: true,
  examples: ['panelog claude', 'panelog claude --continue --settings team.json'],
  async run({ args }) {
    const settings = await installedHookSettings(claudeCode);
    // Claude Code reads only the last --settings. A plugin adds the hook without copying or reinterpreting the user's.
    const registration = hasSettings(args) ? [`--plugin-dir=${await writePlugin(settings)}`] : ['--settings', settings];
    process.exitCode = await runClaude([...registration, ...args]);
  },
});

function hasSettings(args: string[]): boolean {
  return args.some((arg) => /^--settings(=|$)/.test(arg));
}

async function writePlugin(settings: string): Promise<string> {
  const folder = join(stateRoot(), 'claude-plugins', hashText(settings));
  const files = { '.claude-plugin/plugin.json': JSON.stringify(PLUGIN_MANIFEST), 'hooks/hooks.json': settings };
  for (const [name, content] of Object.entries(files)) {
    await makePrivateFolder(dirname(join(folder, name)));
    await writeFile(join(folder, name), content, { mode: 0o600 });
  }
  return folder;
}

/** Gives the exit status that a shell would report. */
async function runClaude(args: string[]): Promise<number> {
  const claude = execa('claude', args, { stdio: 'inherit', reject: false, forceKillAfterDelay: false });
  // The terminal sends these to Claude Code too, and it is for Claude Code to decide what they mean.
  for (const signal of ['SIGINT', 'SIGQUIT']) process.on(signal, () => {});
  for (const signal of ['SIGTERM', 'SIGHUP'] as const) process.on(signal, () => claude.kill(signal));

  const { exitCode, signal, code, shortMessage } = await claude;
  if (signal) return 128 + constants.signals[signal];
  if (exitCode !== undefined) return exitCode;
  throw new Error(code === 'ENOENT' ? 'Claude Code is not installed: there is no "claude" on PATH.' : shortMessage);
}
