import type { Fault } from '../../protocol/editor-reports.ts';
import type { ParsedTranscript } from '../model/transcript.ts';
import type { Edit } from '../plan/edits.ts';

export interface Diagnosis extends Fault {
  edits: Edit[];
}

export type Check = (transcript: ParsedTranscript) => Diagnosis[];
