import { numberIn, type ResultStep } from './steps.ts';

/** A part of a message in Google's format, which Gemini CLI and its fork Qwen Code share. */
export interface FunctionPart {
  text?: string;
  thought?: boolean;
  functionCall?: { id?: string; name: string; args?: unknown };
  functionResponse?: { id?: string; response?: { output?: string; error?: string } };
}

const REPORT = /^(?:Command: .*?\nDirectory: [^\n]*\n)?Output: (.*)$/s;
const TRAILER = /^(Error|Exit Code|Signal|Background PIDs|Process Group PGID): /;

/** A shell tool's result is a report with the output in the middle and the exit code, unless 0, below it. */
export function functionOutcome({ functionResponse }: FunctionPart = {}): Pick<ResultStep, 'output' | 'exitCode'> {
  const { output, error } = functionResponse?.response ?? {};
  const text = String(output ?? error ?? '').replace(/^<untrusted_context>\n|\n<\/untrusted_context>$/g, '');
  const lines = REPORT.exec(text)?.[1]?.split('\n');
  if (!lines) return { output: text };
  const trailer = lines.splice(Math.max(1, lines.findLastIndex((line) => !TRAILER.test(line)) + 1)).join('\n');
  const wasKilled = /^Signal: (?!0|\(none\))/m.test(trailer);
  const exitCode = numberIn(trailer, /^Exit Code: (\d+)/m) ?? (wasKilled ? undefined : 0);
  return { output: lines.join('\n').replace(/^\(empty\)$/, ''), exitCode };
}
