import { hookMode } from '../hooks/payload.ts';
import { type HookableAgent, hookSettings } from '../hooks/registration.ts';
import { installLauncher } from '../state/launcher.ts';

export async function installedHookSettings(agent: HookableAgent): Promise<string> {
  return hookSettings(agent, [await installLauncher(), 'hook'], hookMode(process.env));
}
