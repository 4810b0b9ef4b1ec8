import { shellQuote } from '../../text/shell-quote.ts';
import { type FileChange, patchChanges, replacementDiff } from './diffs.ts';

/** One thing that a tool call does. A patch of three files, or a form with three questions, is three. */
export type Action =
  | { type: 'command'; command: string }
  | ({ type: 'edit'; verb: 'Edit' | 'Write' } & FileChange)
  | { type: 'question'; text: string; options: string[] }
  | { type: 'other'; text: string; detail: string };

type Input = Record<string, unknown>;

const PATH_FIELDS = ['file_path', 'filePath', 'absolute_path', 'notebook_path', 'path'];
const SUBJECT_FIELDS = [
  'pattern',
  'query',
  'url',
  ...PATH_FIELDS,
  'dir_path',
  'skill',
  'description',
  'prompt',
  'plan',
];
const SHELL_TOOL = /bash|shell|exec|command|terminal/i;

/** The agents name their tools differently but shape the arguments alike, so the shape tells what a call does. */
export function actionsOf(name: string, rawInput: unknown): Action[] {
  const input: Input = typeof rawInput === 'string' ? { input: rawInput } : { ...(rawInput as Input) };
  const actions = [questionsOf, editsOf, commandsOf].map((read) => read(input, name)).find(({ length }) => length > 0);
  if (actions) return actions;
  const subject = field(input, SUBJECT_FIELDS) ?? field(input, Object.keys(input)) ?? '';
  const detail = field(input, ['plan']) ?? JSON.stringify(input, null, 2);
  return [{ type: 'other', text: `${name} ${subject}`, detail }];
}

function questionsOf({ questions }: Input): Action[] {
  return objectsIn(questions).flatMap((question) => {
    const text = field(question, ['question', 'title']);
    const choices = Array.isArray(question.options) ? question.options : [];
    const options = choices.map((choice) => String(choice?.label ?? choice));
    return text ? [{ type: 'question', text, options }] : [];
  });
}

function editsOf(input: Input, name: string): Action[] {
  if (name === 'apply_patch') {
    const changes = patchChanges(field(input, ['input', 'patchText', 'patch']) ?? '');
    return changes.map((change) => ({ type: 'edit', verb: 'Edit', ...change }));
  }
  const path = field(input, PATH_FIELDS);
  if (!path) return [];
  const content = /write|create/i.test(name) ? field(input, ['content']) : undefined;
  if (content !== undefined) return [{ type: 'edit', verb: 'Write', path, diff: replacementDiff('', content) }];
  const diff = field(input, ['unified_diff']) ?? [input, ...objectsIn(input.edits)].flatMap(replacementOf).join('\n');
  return diff ? [{ type: 'edit', verb: 'Edit', path, diff }] : [];
}

function replacementOf(edit: Input): string[] {
  const after = field(edit, ['new_string', 'newString', 'new_source']);
  return after === undefined ? [] : [replacementDiff(field(edit, ['old_string', 'oldString']) ?? '', after)];
}

function commandsOf(input: Input, name: string): Action[] {
  const command = SHELL_TOOL.test(name) ? (input.command ?? input.cmd) : undefined;
  if (typeof command === 'string') return [{ type: 'command', command }];
  if (!Array.isArray(command)) return [];
  const words = command.map(String);
  const isScript = words.length === 3 && /^-l?c$/.test(words[1] ?? '');
  return [{ type: 'command', command: isScript ? (words[2] ?? '') : shellQuote(...words) }];
}

function field(input: Input, names: string[]): string | undefined {
  return names.map((name) => input[name]).find((value) => typeof value === 'string');
}

function objectsIn(list: unknown): Input[] {
  return Array.isArray(list) ? list.filter((item) => typeof item === 'object' && item !== null) : [];
}
