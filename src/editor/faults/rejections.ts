import { asArray, asObject, CONTENT, textsOf } from '../model/content.ts';
import { type FileEntry, parseLine, valueAt } from '../model/entry.ts';
import { type Medium, mediaOf } from '../model/media.ts';
import { labelOf, type Part, partsOf } from '../model/parts.ts';
import type { ParsedTranscript } from '../model/transcript.ts';
import { removeEntry, unsetValue } from '../plan/edits.ts';
import { dropBlock } from './blocks.ts';
import { type Diagnosis, NOTE_START } from './check.ts';
import { drop } from './media.ts';
import { dropThinking, isThinking } from './text.ts';

interface Rejection {
  /** The entries of the request that failed. */
  sent: FileEntry[];
  /** What has come since the model last replied, errors included. */
  recent: FileEntry[];
  /** What the error names. */
  named: (string | undefined)[];
}

const REMEDIES: [error: RegExp, remedy: (rejection: Rejection) => Diagnosis[]][] = [
  [
    /signature.{0,8} in .?thinking|thinking.{0,80}cannot be modified|must contain thinking|invalid .?data.? in .?redacted|reasoning .?encrypted_content/i,
    allThinking,
  ],
  [/could not process image/i, ({ recent }) => newMedia(recent, 'image')],
  [
    /could not process pdf|pdf.{0,20} (?:not valid|password protected|too large)|pdf pages/i,
    ({ recent }) => newMedia(recent, 'PDF'),
  ],
  [/content\.\d+: Input tag '(\w+)' found/, ({ sent, named }) => blocksWith(sent, 'type', named[0])],
  [/Tool reference '([^']+)' not found/, ({ sent, named }) => blocksWith(sent, 'tool_name', named[0])],
  [/advisor tool result content could not be processed/i, ({ sent }) => serverResults(sent, /^advisor_tool_result$/)],
  [/invalid .?encrypted_(?:content.? in .?search_result|index)/i, searchResults],
  [/invalid .?encrypted_stdout/i, ({ sent }) => serverResults(sent, /code_execution_tool_result$/)],
  [
    /content\.\d+\.(\w+)\.(\w+): Extra inputs are not permitted/,
    ({ sent, named: [type, field = ''] }) =>
      withoutField(
        sent.flatMap(partsOf).filter(({ block }) => block.type === type),
        field,
      ),
  ],
  [/previous_message_id/, ownReplies],
  // A request may have four, and Claude Code adds its own to those that were stored.
  [
    /cache_control/,
    ({ sent }) =>
      withoutField(
        sent.flatMap(partsOf).filter(({ block }) => block.cache_control),
        'cache_control',
      ),
  ],
];

/**
 * Some faults cannot be seen, such as a wrong signature or bad pixels. But Claude Code records the API's errors, and
 * one that no reply has followed says where to look.
 */
export function recordedRejections({ history, sent }: ParsedTranscript): Diagnosis[] {
  const lastReply = history.findLastIndex(
    ({ type, isSynthetic, isBoundary }) => isBoundary || (type === 'assistant' && !isSynthetic),
  );
  const recent = history.slice(lastReply + 1);
  const error = recent.findLast(({ isApiError }) => isApiError);
  if (!error) return [];
  const said = textsOf(valueAt(parseLine(error.bytes), CONTENT), CONTENT)[0]?.text ?? '';
  for (const [pattern, remedy] of REMEDIES) {
    const found = pattern.exec(said);
    if (found)
      return remedy({ sent, recent: recent.filter(({ offset }) => offset <= error.offset), named: found.slice(1) });
  }
  return [];
}

function allThinking({ sent }: Rejection): Diagnosis[] {
  const thoughts = sent.flatMap(partsOf).filter(({ block }) => isThinking(block));
  return thoughts.map((thought) => dropThinking(thought, 'may be what the API last refused'));
}

/** The API took all that came before the last reply. Where a note stands, the culprit has been found already. */
function newMedia(recent: FileEntry[], kind: Medium['kind']): Diagnosis[] {
  if (recent.some(({ bytes }) => bytes.includes(NOTE_START))) return [];
  const suspects = recent.flatMap(mediaOf).filter((medium) => medium.kind === kind);
  return suspects.map((medium) =>
    kind === 'image'
      ? drop(medium, 'unreadable_image', 'an image in the turn that the API could not process')
      : drop(medium, 'unreadable_pdf', 'a PDF in the turn that the API could not process'),
  );
}

function blocksWith(sent: FileEntry[], key: string, value: string | undefined): Diagnosis[] {
  const parts = sent.flatMap(partsOf).filter(({ block }) => block[key] === value);
  return parts.map((part) => dropBlock(part, `the ${value} that the API does not know`));
}

/** Claude Code may give the API the id of a reply that it wrote itself. */
function ownReplies({ recent }: Rejection): Diagnosis[] {
  return recent
    .filter(({ isSynthetic }) => isSynthetic)
    .map((entry) => ({
      kind: 'synthetic_reply',
      line: entry.line,
      message: "The API refuses the id of this reply, which is Claude Code's own.",
      fix: 'Remove it.',
      edits: [removeEntry(entry)],
    }));
}

/** The API encrypts what some of its own tools return, and cannot read that with another key. */
function serverResults(sent: FileEntry[], type: RegExp): Diagnosis[] {
  const parts = sent.flatMap(partsOf);
  const results = parts.filter(({ block }) => type.test(`${block.type}`));
  const ids = new Set(results.map(({ block }) => block.tool_use_id));
  const calls = parts.filter(({ block }) => block.type === 'server_tool_use' && ids.has(block.id));
  return [...calls, ...results].map((part) => dropBlock(part, 'half of a server call that the API can no longer read'));
}

/** A citation points into the results, and is encrypted too. */
function searchResults({ sent }: Rejection): Diagnosis[] {
  const citing = sent
    .flatMap(partsOf)
    .filter(({ block }) => asArray(block.citations).some((citation) => asObject(citation).encrypted_index));
  return [...serverResults(sent, /^web_search_tool_result$/), ...withoutField(citing, 'citations')];
}

function withoutField(parts: Part[], field: string): Diagnosis[] {
  return parts
    .filter(({ block }) => Object.hasOwn(block, field))
    .map((part) =>
      isThinking(part.block)
        ? dropThinking(part, `has a ${field} field, which the API refuses`)
        : {
            kind: 'invalid_block',
            line: part.entry.line,
            message: `${labelOf(part)} has a ${field} field, which the API refuses.`,
            fix: 'Remove the field; the block stays.',
            edits: [unsetValue(part.entry, [...part.path, field])],
          },
    );
}
