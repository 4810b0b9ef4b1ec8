import { execa } from 'execa';
import { oneLine } from '../text/text.ts';
import { TIMED_OUT, within } from '../util/deadline.ts';

const MAX_OUTPUT_CHARACTERS = 1_000_000;
const MAX_COMPLAINT = 200;

interface UserCommand {
  /** What errors call it, such as "The summarizer". */
  name: string;
  /** A line for `sh`. Data reaches it through `input` and `env` alone. */
  command: string;
  input: string;
  env?: Record<string, string>;
  timeoutMs: number;
  signal: AbortSignal;
}

/** Runs a command that the user set in an option, and gives its output. At the deadline all that it started is ended. */
export async function runUserCommand({ name, command, input, env, timeoutMs, signal }: UserCommand): Promise<string> {
  const subprocess = execa('sh', ['-c', command], {
    input,
    // With these, the hooks of an agent that it runs would report to the daemon.
    env: { ...env, TMUX: undefined, TMUX_PANE: undefined },
    // A group of its own, so that a whole pipeline can be ended.
    detached: true,
    maxBuffer: MAX_OUTPUT_CHARACTERS,
    reject: false,
  });
  const kill = (): void => {
    killGroup(subprocess.pid);
    for (const stream of subprocess.stdio) stream?.destroy();
  };
  signal.addEventListener('abort', kill);
  const result = await within(timeoutMs, subprocess);
  signal.removeEventListener('abort', kill);
  if (result === TIMED_OUT) {
    kill();
    throw new Error(`${name} took more than ${timeoutMs / 1000} s.`);
  }

  const { exitCode, stdout, stderr } = result;
  const complaint = oneLine(stderr.trim().split('\n').at(-1) ?? '', MAX_COMPLAINT);
  if (exitCode !== 0) throw new Error(`${name} failed (exit ${exitCode ?? 'by signal'}). ${complaint}`.trim());
  return stdout;
}

function killGroup(leader: number | undefined): void {
  try {
    if (leader) process.kill(-leader, 'SIGKILL');
  } catch {
    // It has just ended by itself.
  }
}
