import type { EditorErrorCode } from '../log/editor-reports.ts';
import { Refusal } from '../log/refusal.ts';

export class EditorError extends Refusal {
  constructor(code: EditorErrorCode, message: string) {
    super(code === 'not_found' ? 404 : 409, code, message);
  }
}
