import { asArray, asObject, asString, CONTENT, type JsonObject } from '../model/content.ts';
import { isPrompt, parseLine } from '../model/entry.ts';
import { labelOf, type Part, partsOf } from '../model/parts.ts';
import type { ParsedTranscript } from '../model/transcript.ts';
import { setValue } from '../plan/edits.ts';
import { type Diagnosis, NO_CONTENT, removePart } from './check.ts';

const MAX_TOOL_NAME = 200;
const SERVER_CALL_ID = /^srvtoolu_\w+$/;
/** Types that the other role alone may send. A type that is not known here may be new, and is left alone. */
const FOREIGN_TYPES: Record<string, unknown[]> = {
  user: ['tool_use', 'thinking', 'redacted_thinking'],
  assistant: ['tool_result', 'image', 'document'],
};
/** Without it, nothing can be made of the block. */
const REQUIRED_FIELDS = new Map<unknown, string>([
  ['tool_use', 'id'],
  ['tool_result', 'tool_use_id'],
  ['image', 'source'],
  ['document', 'source'],
  ['thinking', 'thinking'],
]);

export function malformedBlocks({ sent }: ParsedTranscript): Diagnosis[] {
  // A file that names no model is an abridged one, which was never sent as it stands.
  const isWhole = sent.some(({ model }) => model);
  return sent.flatMap(partsOf).flatMap((part) => {
    const { type, text } = part.block;
    if (FOREIGN_TYPES[part.entry.type ?? '']?.includes(type)) return dropBlock(part, `${type} in the wrong role`);
    const required = isWhole && REQUIRED_FIELDS.get(type);
    if (required && part.block[required] == null) return dropBlock(part, `${type} with no ${required}`);
    if (asString(type)) return [];
    const fault = dropBlock(part, 'a block with no type');
    if (!asString(text)) return fault;
    return { ...fault, fix: 'Make it text.', edits: [setValue(part.entry, part.path, { type: 'text', text })] };
  });
}

export function invalidCalls({ sent }: ParsedTranscript): Diagnosis[] {
  return partsOfType(sent, 'tool_use').flatMap((part) => {
    const mend = (flaw: string, fix: string, key: string, value: unknown): Diagnosis => ({
      kind: 'invalid_call',
      line: part.entry.line,
      message: `${labelOf(part)} is a call whose ${flaw}.`,
      fix,
      edits: [setValue(part.entry, [...part.path, key], value)],
    });
    const name = asString(part.block.name);
    const { input } = part.block;
    if (!name) return mend('tool has no name', 'Call it "unknown".', 'name', 'unknown');
    if ([...name].length > MAX_TOOL_NAME) {
      const short = name.replace(/[^\w-]/g, '_').slice(0, 64);
      return mend(`tool's name is over ${MAX_TOOL_NAME} characters`, 'Shorten the name.', 'name', short);
    }
    return isRecord(input) ? [] : mend('input is not an object', 'Make it one.', 'input', asInput(input));
  });
}

export function invalidResults({ sent }: ParsedTranscript): Diagnosis[] {
  return partsOfType(sent, 'tool_result').flatMap((part) => {
    const mend = (flaw: string, fix: string, changes: JsonObject): Diagnosis => ({
      kind: 'invalid_result',
      line: part.entry.line,
      message: `${labelOf(part)} is a result that ${flaw}.`,
      fix,
      edits: Object.entries(changes).map(([key, value]) => setValue(part.entry, [...part.path, key], value)),
    });
    const content = part.block.content ?? '';
    if (typeof content !== 'string' && !Array.isArray(content)) {
      return mend('is neither text nor blocks', 'Write it as text.', { content: JSON.stringify(content) });
    }
    if (part.block.is_error !== true) return [];
    if (content.length === 0)
      return mend('is an error but empty', `Put "${NO_CONTENT}" in it.`, { content: NO_CONTENT });
    if (asArray(content).every((block) => asObject(block).type === 'text')) return [];
    return mend('is an error but holds more than text', 'Say in words that it failed.', {
      content: [{ type: 'text', text: 'The call failed.' }, ...content],
      is_error: false,
    });
  });
}

export function resultsNotFirst({ sent }: ParsedTranscript): Diagnosis[] {
  return sent
    .filter(({ blocks }) =>
      blocks.some(({ kind }, at) => kind === 'result' && at > 0 && blocks[at - 1]?.kind !== 'result'),
    )
    .map((entry) => {
      const blocks = partsOf(entry).flatMap(({ index, block }) => (index === undefined ? [] : [block]));
      const rank = ({ type }: JsonObject) => (type === 'tool_result' ? 0 : 1);
      return {
        kind: 'misplaced_result',
        line: entry.line,
        message: 'A result comes after other content in its message.',
        fix: 'Put the results first.',
        edits: [
          setValue(
            entry,
            CONTENT,
            blocks.toSorted((left, right) => rank(left) - rank(right)),
          ),
        ],
      };
    });
}

/** The API runs some tools itself, such as web search. Both halves of such a call are in the model's replies. */
export function brokenServerCalls({ sent }: ParsedTranscript): Diagnosis[] {
  const turns: Part[][] = [[]];
  for (const entry of sent) {
    if (isPrompt(entry)) turns.push([]);
    if (entry.type === 'assistant') turns.at(-1)?.push(...partsOf(entry));
  }
  // Until the next prompt, a result may still come.
  return turns.flatMap((parts, index) => brokenInTurn(parts, index < turns.length - 1));
}

function brokenInTurn(parts: Part[], hasEnded: boolean): Diagnosis[] {
  const calls = parts.filter(({ block }) => /_tool_use$/.test(`${block.type}`));
  const results = parts.filter(({ block }) => /_tool_result$/.test(`${block.type}`));
  const called = new Set(calls.map(({ block }) => block.id));
  const answered = new Set(results.map(({ block }) => block.tool_use_id));

  const flawOf = ({ block: { type, id } }: Part) => {
    if (type === 'server_tool_use' && !SERVER_CALL_ID.test(`${id}`)) return "another provider's server call";
    return hasEnded && !answered.has(id) ? 'a server call with no result' : undefined;
  };
  const orphans = results.filter(({ block }) => !called.has(block.tool_use_id));
  return [
    ...calls.flatMap((call) => [flawOf(call) ?? []].flat().map((flaw) => dropBlock(call, flaw))),
    ...orphans.map((result) => dropBlock(result, "a server call's result with no call")),
  ];
}

export function dropBlock(part: Part, what: string): Diagnosis {
  return {
    kind: 'invalid_block',
    line: part.entry.line,
    message: `${labelOf(part)} is ${what}.`,
    fix: 'Remove it.',
    edits: [removePart(part, what)],
  };
}

function partsOfType(sent: ParsedTranscript['sent'], type: string): Part[] {
  return sent.flatMap(partsOf).filter(({ block, index }) => block.type === type && index !== undefined);
}

function isRecord(value: unknown): boolean {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Some gateways leave the input as JSON in a string. */
function asInput(input: unknown): JsonObject {
  return (typeof input === 'string' ? parseLine(Buffer.from(input)) : undefined) ?? (input == null ? {} : { input });
}
