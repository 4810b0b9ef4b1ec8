import type { Edit } from '../plan/edits.ts';
import type { Protection } from '../plan/protection.ts';
import type { Remains } from '../plan/remains.ts';

export interface OutputLimits {
  /** Bytes from which a shell output is shortened. */
  threshold: number;
  /** Lines kept at each end. */
  keepLines: number;
}

export interface Finding {
  edits: Edit[];
  /** How many of the operation's units this is; one when absent. */
  count?: number;
}

export interface Operation {
  /** What it counts, in the plural. */
  unit: string;
  /** What the user gives up. */
  cost: string;
  /** When it may run while the agent has the conversation open. Operations that remove messages never may. */
  live: 'always' | 'aggressive' | 'never';
  find(remains: Remains, protection: Protection, limits: OutputLimits): Finding[];
}
