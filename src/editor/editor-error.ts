import type { EditorErrorCode } from '../protocol/editor-reports.ts';
import { messageOf, Refusal } from '../protocol/refusal.ts';

export class EditorError extends Refusal {
  constructor(code: EditorErrorCode, message: string) {
    super(code === 'not_found' ? 404 : 409, code, message);
  }
}

export function raceDetected(file: string, sign: string): EditorError {
  return new EditorError('race_detected', `race detected in ${file}: ${sign}. The file keeps every line; try again.`);
}

export function writeFailed(file: string, cause: unknown): EditorError {
  return new EditorError('write_failed', `Could not write beside ${file}, which is unchanged: ${messageOf(cause)}`);
}
