import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { HookCall } from './types.ts';

export const MUTES_VERSION = 1;

/** The tmux options that the hook must obey but has no time to ask tmux for, as the daemon last saw them. */
export interface Mutes {
  server_pid: number;
  hidden_panes: string[];
  record_prompts: boolean;
  /** When recording was last turned on. Transcripts still hold the prompts from before, which must stay out. */
  recording_since: number;
}

export function mutesPath(stateFolder: string): string {
  return join(stateFolder, 'hook-mutes.json');
}

/** A plain read keeps the hook's bundle small. */
export function readMutes(stateFolder: string): Mutes | null {
  try {
    const { v, ...mutes } = JSON.parse(readFileSync(mutesPath(stateFolder), 'utf8'));
    return v === MUTES_VERSION && Array.isArray(mutes.hidden_panes) ? mutes : null;
  } catch {
    return null;
  }
}

/** As much of a call as may go to disk. */
export function applyMutes(call: HookCall, mutes: Mutes | null): HookCall | null {
  if (!mutes) return call;
  if (mutes.server_pid === call.server_pid && mutes.hidden_panes.includes(call.pane_id)) return null;
  return call.prompt && !mutes.record_prompts ? { ...call, prompt: undefined, event: undefined } : call;
}
