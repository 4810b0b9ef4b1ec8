/** Wrong usage: the message is printed with a pointer to `--help`, and the exit code is 2. */
export class UsageError extends Error {}

export type Option =
  | { type: 'boolean'; help: string; short?: string }
  | { type: 'string'; help: string; value: string; short?: string; multiple?: boolean };

type ValueOf<Spec extends Option> = Spec extends { type: 'boolean' }
  ? boolean
  : Spec extends { multiple: true }
    ? string[]
    : string;

export interface Invocation<Options extends Record<string, Option> = Record<string, Option>> {
  options: { [Name in keyof Options]?: ValueOf<Options[Name]> };
  args: string[];
  /** The tmux server's socket. */
  socket: string;
}

export interface Command<Options extends Record<string, Option> = Record<string, Option>> {
  /** The arguments as `--help` shows them, such as `AGENT ID` or `[PANE]`. Their number is checked against it. */
  usage?: string;
  /** More than the one-line summary has room for. */
  details?: string;
  options?: Options;
  /** Hand over the arguments unparsed, for a command that wraps another program. */
  passThrough?: boolean;
  examples: [string, ...string[]];
  /** Throws to fail, or sets `process.exitCode`. */
  run(invocation: Invocation<Options>): Promise<void> | void;
}

export function defineCommand<const Options extends Record<string, Option>>(
  command: Command<Options>,
): Command<Options> {
  return command;
}

export const jsonOption = { type: 'boolean', help: 'Print one JSON document' } as const;
