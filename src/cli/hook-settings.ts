import { join } from 'node:path';
import { hookMode } from '../hooks/payload.ts';
import { type HookableAgent, hookSettings } from '../hooks/registration.ts';
import { DIST } from '../state/install-paths.ts';

/** Names Node and the hook's own bundle outright: going through the launcher would double the cost of each call. */
export function installedHookSettings(agent: HookableAgent): string {
  return hookSettings(agent, [process.execPath, join(DIST, 'hook.cjs')], hookMode(process.env));
}
