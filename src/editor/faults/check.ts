import type { Fault } from '../../protocol/editor-reports.ts';
import { parseLine, valueAt } from '../model/entry.ts';
import { ATTACHED } from '../model/media.ts';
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
  const text = `${NOTE_START}${what}]`;
  if (path !== ATTACHED) return setValue(entry, path, { type: 'text', text });
  const filePath = valueAt(parseLine(entry.bytes), ['attachment', 'filename']);
  return setValue(entry, path, {
    type: 'text',
    file: { filePath, content: text, startLine: 1, numLines: 1, totalLines: 1 },
  });
}

/** A block of a reply goes without trace. Anywhere else that could leave a prompt or a result empty. */
export function removePart(part: Part, what: string): Edit {
  const { entry, index } = part;
  return entry.type === 'assistant' && index !== undefined
    ? removeBlock({ entry, index })
    : replaceWithNote(part, what);
}
