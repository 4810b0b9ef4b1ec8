import type { Fault } from '../../protocol/editor-reports.ts';
import type { Transcript } from '../model/transcript.ts';
import type { Edit } from '../plan/edits.ts';

export interface Diagnosis extends Fault {
  edits: Edit[];
}

export type Check = (transcript: Transcript) => Diagnosis[];
