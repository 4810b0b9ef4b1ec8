import { asLine, NEWLINE } from '../model/entry.ts';
import type { ParsedTranscript } from '../model/transcript.ts';
import { applyEdits } from './edits.ts';
import type { Protection } from './protection.ts';
import { validate } from './validate.ts';

/** A checked outcome, and what to tell the user about it. `result` is the original itself when nothing changes. */
export interface Plan<Report> {
  result: ParsedTranscript;
  report: Report;
}

/** The last step of every plan. */
export function finish(
  original: ParsedTranscript,
  edited: ParsedTranscript,
  protection?: Protection,
): ParsedTranscript {
  if (edited === original) return original;
  const result = withFinalNewline(edited);
  validate(original, result, protection);
  return result;
}

/** Without it, the agent's next entry would be fused to the last. A torn line stays open for its writer to finish. */
function withFinalNewline(transcript: ParsedTranscript): ParsedTranscript {
  const entry = transcript.entries.at(-1);
  if (!entry || entry.malformed || entry.bytes.at(-1) === NEWLINE) return transcript;
  return applyEdits(transcript, [{ edits: [{ kind: 'replace', entry, lines: [asLine(entry.bytes)] }] }]);
}
