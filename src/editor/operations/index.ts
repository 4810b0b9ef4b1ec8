import { OPERATION_NAMES, type OperationName } from '../../protocol/editor-reports.ts';
import { progress, snapshots } from './bookkeeping.ts';
import { images } from './images.ts';
import type { Operation } from './operation.ts';
import { outputs } from './outputs.ts';
import { reads } from './reads.ts';
import { retries } from './retries.ts';
import { separators } from './separators.ts';
import { sidechains } from './sidechains.ts';
import { tangents } from './tangents.ts';

export const OPERATIONS: Record<OperationName, Operation> = {
  progress,
  snapshots,
  sidechains,
  tangents,
  retries,
  reads,
  images,
  separators,
  outputs,
};

export function liveOperations(aggressive: boolean): OperationName[] {
  const allowed = aggressive ? ['always', 'aggressive'] : ['always'];
  return OPERATION_NAMES.filter((name) => allowed.includes(OPERATIONS[name].live));
}
