import type { AgentWith } from '../agents/registry.ts';
import { hookMode } from '../hooks/payload.ts';
import { hookCommand, hookedTools } from '../hooks/registration.ts';
import { installLauncher } from '../state/launcher.ts';

export async function installedHookSettings({ name, hook }: AgentWith<'hook'>): Promise<string> {
  return hook.settings(hookCommand(name, [await installLauncher(), 'hook']), hookedTools(hookMode(process.env)));
}
