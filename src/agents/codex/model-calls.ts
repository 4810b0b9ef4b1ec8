import { attempt } from '../../util/attempt.ts';
import { parseObject } from '../store/files.ts';
import { numberIn, type ResultStep, type Step, type Time, textOf } from '../transcript/steps.ts';
import type { Item } from './items.ts';

/** A tool call or its output, as the model saw it. */
export interface ModelItem {
  type?: string;
  call_id?: string;
  name?: string;
  arguments?: unknown;
  input?: string;
  output?: unknown;
  action?: { command?: string[]; query?: string };
}

interface JsonOutput {
  output?: string;
  metadata?: { exit_code?: number };
  answers?: Record<string, { answers?: string[] }>;
}

/** These only wait for another call, or are told better by an item. */
const UNSHOWN = ['write_stdin', 'wait', 'request_user_input_async'];
const REFUSED = /aborted by user|rejected by user|^Script failed/m;
const EXIT_CODE = /^(?:Exit code:|Process exited with code) (-?\d+)/m;

/**
 * The tool calls in a rollout's model records. Newer models call one tool, `exec`, with JavaScript; what that ran comes
 * as items, so the script itself is shown only when it was refused before it left any.
 */
export class ModelCalls {
  #script: ModelItem | undefined;
  /** The last call, while its output is still to come. */
  #awaited: string | undefined;

  decode(item: ModelItem, time: Time): Step[] {
    const { type = '', call_id: key, name = '' } = item;
    if (type.endsWith('_call_output')) return this.#output(item, time);
    if (type === 'local_shell_call') {
      return [{ type: 'call', key, callId: key, time, name: 'shell', input: item.action }];
    }
    if ((type !== 'function_call' && type !== 'custom_tool_call') || UNSHOWN.includes(name)) return [];
    if (type === 'custom_tool_call' && name === 'exec') {
      this.#script = item;
      return [];
    }
    this.#awaited = key;
    const input = item.arguments ?? item.input;
    const parsed = typeof input === 'string' ? parseObject(input) : null;
    return [{ type: 'call', key, callId: key, time, name, input: parsed ?? input }];
  }

  /** Takes note of a completed item, and says whether its call and output show it as well. */
  isShownAlready(item: Item): boolean {
    this.#script = undefined;
    return item.id !== undefined && item.id === this.#awaited && item.status !== 'declined' && !item.aggregated_output;
  }

  #output({ call_id: key, output }: ModelItem, time: Time): Step[] {
    const result: ResultStep = { type: 'result', callId: key, time, ...outcomeOf(textOf(output)) };
    if (key === this.#awaited) this.#awaited = undefined;
    const script = this.#script;
    if (!script || script.call_id !== key) return [result];
    if (!result.failed) return [];
    const literal = /"?cmd"?: ?("(?:[^"\\]|\\.)*")/.exec(script.input ?? '')?.[1] ?? '';
    const input = { command: attempt(() => JSON.parse(literal)), script: script.input };
    return [{ type: 'call', key, callId: key, time, name: 'exec', input }, result];
  }
}

function outcomeOf(text: string): Partial<ResultStep> {
  const json = text.startsWith('{') ? parseObject<JsonOutput>(text) : null;
  if (json?.answers) return { answers: Object.values(json.answers).map(({ answers }) => answers) };
  if (json?.metadata) return { output: json.output, exitCode: json.metadata.exit_code };
  const [header = '', output = text] = text.split(/^Output:\n(.*)/ms);
  return { output, exitCode: numberIn(header, EXIT_CODE), failed: REFUSED.test(header) };
}
