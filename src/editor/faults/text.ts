import { asString, CONTENT } from '../model/content.ts';
import { type FileEntry, parseLine, valueAt } from '../model/entry.ts';
import { labelOf, type Part, partsOf } from '../model/parts.ts';
import type { ParsedTranscript } from '../model/transcript.ts';
import { type Edit, removeBlock, setValue } from '../plan/edits.ts';
import { type Diagnosis, NO_CONTENT, removePart } from './check.ts';

/** In JSON: any other escape, a whole pair, or half of one. */
const ESCAPE = /\\[^u]|\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]..)/gi;

export function loneSurrogates({ sent }: ParsedTranscript): Diagnosis[] {
  return sent.filter(sendsLoneSurrogate).map((entry) => {
    const fault = { kind: 'lone_surrogate', line: entry.line } as const;
    const thoughts = partsOf(entry).filter(({ block }) => block.type === 'thinking' && hasLoneSurrogate(block));
    if (thoughts.length > 0) {
      return {
        ...fault,
        message: 'Its thinking has half of a surrogate pair.',
        fix: 'Remove the thinking, which is signed and cannot be changed.',
        edits: thoughts.map((thought) => removePart(thought, 'thinking')),
      };
    }
    const json = entry.bytes.toString('latin1').replace(ESCAPE, (whole, half) => (half ? '\\ufffd' : whole));
    return {
      ...fault,
      message: 'Its text has half of a surrogate pair, as when an emoji is cut in two.',
      fix: 'Put U+FFFD in its place.',
      edits: [{ kind: 'replace', entry, lines: [Buffer.from(json, 'latin1')] }],
    };
  });
}

export function emptyTexts(transcript: ParsedTranscript): Diagnosis[] {
  const { sent } = transcript;
  const hasSubstance = (entry: FileEntry) => partsOf(entry).some((part) => part.index !== undefined && !isBlank(part));
  const turnsWithSubstance = new Set(sent.filter(hasSubstance).map((entry) => transcript.turnOf(entry)));

  return sent.flatMap((entry) => {
    if (isEmptyMessage(entry)) {
      const edit = setValue(entry, CONTENT, NO_CONTENT);
      return emptyText(entry, 'The message', `Put "${NO_CONTENT}" in it.`, edit);
    }
    // The model itself may set off the parts of a reply with blank lines, and a tool may print just those.
    const isSpacing = ({ block, index }: Part) =>
      index === undefined
        ? asString(block.text) !== undefined
        : entry.type === 'assistant' &&
          /^\n+$/.test(`${block.text}`) &&
          turnsWithSubstance.has(transcript.turnOf(entry));
    const mayRemove = entry.type === 'assistant' || hasSubstance(entry);
    return partsOf(entry)
      .filter((part) => isBlank(part) && !isSpacing(part))
      .map(({ index, path }) =>
        mayRemove && index !== undefined
          ? emptyText(entry, labelOf({ path }), 'Remove it.', removeBlock({ entry, index }))
          : emptyText(
              entry,
              labelOf({ path }),
              `Put "${NO_CONTENT}" in it.`,
              setValue(entry, [...path, 'text'], NO_CONTENT),
            ),
      );
  });
}

/** Other providers sign nothing and want their thinking back, so it counts only once Claude has taken over. */
export function unsignedThinking({ sent }: ParsedTranscript): Diagnosis[] {
  const model = sent.findLast((entry) => entry.model && !entry.isSynthetic)?.model;
  if (model && !model.includes('claude')) return [];
  // An abridged file may lack the field, and then names no model either.
  const isMissing = (signature: unknown) => (model ? !asString(signature) : signature === '');
  return sent
    .flatMap(partsOf)
    .filter(({ block }) => isThinking(block) && isMissing(block.type === 'thinking' ? block.signature : block.data))
    .map((part) => dropThinking(part, 'has no signature'));
}

export function isThinking({ type }: Part['block']): boolean {
  return type === 'thinking' || type === 'redacted_thinking';
}

export function dropThinking(part: Part, flaw: string): Diagnosis {
  return {
    kind: 'invalid_thinking',
    line: part.entry.line,
    message: `${labelOf(part)} is thinking that ${flaw}.`,
    fix: 'Remove it; what the model said and did stays.',
    edits: [removePart(part, 'thinking')],
  };
}

function emptyText({ line }: FileEntry, subject: string, fix: string, edit: Edit): Diagnosis {
  return { kind: 'empty_text', line, message: `${subject} has no text.`, fix, edits: [edit] };
}

function isBlank({ block: { type, text } }: Part): boolean {
  return type === 'text' && !asString(text)?.trim();
}

/** One that has no blocks to look at. */
function isEmptyMessage(entry: FileEntry): boolean {
  if (partsOf(entry).length > 0 || (entry.type !== 'user' && entry.blocks.length === 0)) return false;
  const content = valueAt(parseLine(entry.bytes), CONTENT);
  return content === null || Array.isArray(content) || (typeof content === 'string' && content.trim() === '');
}

/** The rest of a line, such as the copy of a tool's output, is never sent. */
function sendsLoneSurrogate({ bytes }: FileEntry): boolean {
  if (!bytes.includes('\\ud') && !bytes.includes('\\uD')) return false;
  const { message, attachment, content } = parseLine(bytes) ?? {};
  return hasLoneSurrogate([message, attachment, content]);
}

function hasLoneSurrogate(value: unknown): boolean {
  return [...JSON.stringify(value).matchAll(ESCAPE)].some(([, half]) => half);
}
