import type { Fault } from '../../protocol/editor-reports.ts';
import type { Part } from '../model/parts.ts';
import type { ParsedTranscript } from '../model/transcript.ts';
import { type Edit, removeBlock, setValue } from '../plan/edits.ts';

export interface Diagnosis extends Fault {
  edits: Edit[];
}

export type Check = (transcript: ParsedTranscript) => Diagnosis[];

export const NOTE_START = '[Removed because the API rejects it: ';
export const NO_CONTENT = '(no content)';

/** Tells the model that something was here, and unlike a blank image counts towards no limit. */
export function replaceWithNote({ entry, path }: Pick<Part, 'entry' | 'path'>, what: string): Edit {
  return setValue(entry, path, { type: 'text', text: `${NOTE_START}${what}]` });
}

/** A block of a reply goes without trace. Anywhere else that could leave a prompt or a result empty. */
export function removePart(part: Part, what: string): Edit {
  const { entry, index } = part;
  return entry.type === 'assistant' && index !== undefined
    ? removeBlock({ entry, index })
    : replaceWithNote(part, what);
}
