import type { ToolCall } from '../model/dialect.ts';
import type { Choice, Edit } from '../scenario.ts';

export const DUMMY_KEY = 'dummy-key';

interface Setting {
  modelUrl: string;
  home: string;
  project: string;
  /** Undefined leaves the agent's own default. */
  fullScreen?: boolean;
}

/** How to run one real agent against the scripted model, past its first-run dialogs. */
export interface Program {
  needsRecentNode?: boolean;
  /** Files are relative to HOME; an object is written as JSON. */
  configure(setting: Setting): { env: Record<string, string>; files: Record<string, object | string>; args?: string[] };
  /** Shown once the input box takes text. */
  ready: RegExp;
  /** Shown by a permission dialog, in which Enter allows and Escape denies. */
  permission: RegExp;
  /** The keys that choose an option of a question that has just appeared, and what shows that it has. */
  choose: { shown: RegExp; keys(option: number): string[] };
  /** Where they are not `/clear` and `/exit`. */
  commands?: { clear?: string; exit?: string };
  tools: {
    shell(command: string): ToolCall;
    read(path: string): ToolCall;
    /** `file` is absolute here. */
    edit(edit: Edit): ToolCall;
    question(choice: Choice): ToolCall;
    mcp?(tool: string, input: object): ToolCall;
  };
  /** A command that ends what the agent leaves running. */
  cleanUp?: string[];
}

/** The input of a question tool, as most agents spell it. */
export function questionInput({ text, options }: Choice, extra = {}) {
  const described = options.map((label) => ({ label, description: `Go with ${label}` }));
  return { questions: [{ question: text, header: 'Choice', options: described, ...extra }] };
}

export function downThenEnter(option: number): string[] {
  return [...Array(option).fill('Down'), 'Enter'];
}
