import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { stateFolder } from '../../src/state/paths.ts';
import { panePath, ROOT } from './sandbox.ts';

export const HOOK = join(ROOT, 'dist/hook.cjs');

export function payload(event, fields = {}) {
  return JSON.stringify({ hook_event_name: event, session_id: 'first', ...fields });
}

export function promptPayload(prompt, fields = {}) {
  return payload('UserPromptSubmit', { prompt, ...fields });
}

/** The variables that tmux gives to the programs in a pane. */
export async function paneEnv(box, pane) {
  return { TMUX: `${box.socket},${await box.tmux('display', '-p', '#{pid}')},0`, TMUX_PANE: pane };
}

export function callHook(box, env, input) {
  return box.run(process.execPath, [HOOK], { env, input, reject: false });
}

export function statePath(box, name = '') {
  return join(stateFolder(box.socket, box.env), name);
}

/** The previews of a pane's prompts, newest first. */
export async function promptsOf(box, pane) {
  return (await box.get(`${panePath(pane)}/prompts`)).map(({ preview }) => preview);
}

/** A pane's session record, or null. The sandbox must have had only one tmux server. */
export function sessionOf(box, pane) {
  const root = statePath(box, 'prompts');
  const [server] = existsSync(root) ? readdirSync(root) : [];
  const path = join(root, server ?? '', `${pane.slice(1)}.session.json`);
  return existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : null;
}
