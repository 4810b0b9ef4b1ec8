export interface ToolCall {
  name: string;
  /** A string is the input of a free-form tool. */
  input: object | string;
}

interface Reply {
  text: string;
  call?: ToolCall;
}

export interface Message {
  /** `tool` is a tool's result, whatever role the API files it under. */
  role: 'user' | 'model' | 'tool';
  text: string;
}

/** One vendor's API. */
export interface Dialect {
  path: RegExp;
  read(body, url: string): { messages: Message[]; hasTools: boolean; wantsJson: boolean; streams: boolean };
  /** The data of each server-sent event. */
  stream(reply: Reply): Iterable<object | string>;
  /** The answer to a request that does not stream, for the APIs where an agent makes one. */
  whole?(text: string): object;
}

export const TOKENS = { input: 900, output: 60, total: 960 };

export function textOf(content): string {
  return typeof content === 'string' ? content : (content ?? []).map((part) => part.text ?? '').join('\n');
}

export function fragments(text: string): string[] {
  return text.match(/.{1,30}/gsu) ?? [];
}

export function newId(prefix: string): string {
  return `${prefix}_${crypto.randomUUID().replaceAll('-', '')}`;
}
