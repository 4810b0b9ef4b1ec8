import * as v from 'valibot';
import { oneLine } from '../text/text.ts';
import type { ToolAnswer } from './result.ts';
import type { Scope } from './scope.ts';

export interface ToolCallContext {
  scope: Scope;
  signal: AbortSignal;
  /** Does nothing unless the host asked for progress. */
  progress(done: number, total: number, message: string): void;
}

export interface McpTool<Input = never> {
  name: string;
  title: string;
  description: string;
  input: v.GenericSchema;
  /** Throws an error whose message says what to do next. */
  run(input: Input, call: ToolCallContext): Promise<ToolAnswer>;
}

export function defineTool<const Entries extends v.ObjectEntries>(
  tool: Omit<McpTool<v.InferOutput<v.ObjectSchema<Entries, undefined>>>, 'input'> & { input: Entries },
): McpTool {
  const names = Object.keys(tool.input);
  return {
    ...tool,
    input: v.looseObject(tool.input, 'is required'),
    // Some hosts add arguments of their own, so these are not refused. But a misspelt filter must not pass for one.
    async run(input: Record<string, unknown>, call) {
      const known = Object.entries(input).filter(([name]) => names.includes(name));
      const answer = await tool.run(Object.fromEntries(known) as never, call);
      const ignored = Object.keys(input).filter((name) => !names.includes(name));
      if (ignored.length === 0) return answer;
      const note = `Ignored: ${oneLine(ignored.join(', '), 60)}. The arguments are ${names.join(', ')}.`;
      return { ...answer, summary: `${answer.summary} ${note}` };
    },
  };
}
