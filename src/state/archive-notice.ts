import { join } from 'node:path';
import * as v from 'valibot';
import { StateFile } from './state-file.ts';

/** It is there once tmux has told the user that output is kept on disk. */
export function archiveNoticeFile(stateFolder: string): StateFile<{ at: number }> {
  return new StateFile(join(stateFolder, 'archive-notice.json'), 1, v.object({ at: v.number() }));
}
