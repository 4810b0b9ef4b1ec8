import * as v from 'valibot';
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
  return { ...tool, input: v.object(tool.input, 'is required') };
}
