import { randomBytes } from 'node:crypto';
import { execa } from 'execa';
import { Queue } from '../util/queue.ts';
import { TmuxError } from './run.ts';

// The subshell waits on a pipe that only the daemon holds. However the daemon ends, it then kills the whole process
// group, including a tmux client that is stuck on a stopped server.
const PRELUDE = '(read -r _ <&3; kill -s KILL 0) >/dev/null &\n';

interface Shell {
  send(text: string): void;
  end(): void;
}

interface Call {
  output: string;
  resolve(output: string): void;
  reject(error: Error): void;
  /** Its client has gone, and the next may start. */
  onExit(): void;
}

/**
 * Runs tmux scripts through one long-lived `sh`, one at a time. Forking from Node blocks its event loop for longer the
 * more memory it holds; forking from a small shell does not.
 */
export class ScriptRunner {
  /** tmux prints one line after a script, and `sh` the other once the client has exited, which takes a while longer. */
  readonly #marks = { printed: newMark(), exited: newMark() };
  #shell: Shell | null = null;
  readonly #queue = new Queue();
  #call: Call | null = null;
  #isClosed = false;

  constructor(private readonly socket: string) {}

  /** A failing command spoils only its own line. There is no time-out: a stopped server gets one client, not a pile. */
  run(script: string): Promise<string> {
    const { printed, exited } = this.#marks;
    return this.#send(`source-file - <<'${exited}'\n${script}\ndisplay-message -p ${printed}\n${exited}`);
  }

  /** A few commands as arguments, which costs tmux less than a script does. They are quoted as for `sh`. */
  runList(commands: readonly string[]): Promise<string> {
    return this.#send(`</dev/null ${commands.join(' \\; ')}`);
  }

  close(): void {
    this.#isClosed = true;
    this.#shell?.end();
  }

  #send(args: string): Promise<string> {
    return new Promise((resolve, reject) => {
      const start = (onExit: () => void): void => {
        if (this.#isClosed) throw new TmuxError('The connection to tmux is closed.');
        this.#call = { output: '', resolve, reject, onExit };
        this.#shell ??= this.#spawn();
        this.#shell.send(`tmux -u -S "$1" 3<&- ${args}\necho ${this.#marks.exited}\n`);
      };
      this.#queue.run(() => new Promise<void>(start)).catch(reject);
    });
  }

  #receive(chunk: string): void {
    const call = this.#call;
    if (!call) return;
    call.output += chunk;
    const { printed, exited } = this.#marks;
    // Looking at the whole output would flatten it for every chunk.
    const tail = chunk.length > exited.length ? chunk : call.output;
    const mark = [printed, exited].find((mark) => tail.endsWith(`${mark}\n`));
    if (!mark) return;
    const end = call.output.lastIndexOf(printed);
    call.resolve(call.output.slice(0, end >= 0 ? end : -`${exited}\n`.length));
    call.output = '';
    if (mark === exited) this.#endCall();
  }

  #endCall(): void {
    this.#call?.onExit();
    this.#call = null;
  }

  #spawn(): Shell {
    const subprocess = execa('sh', ['-s', this.socket], {
      stdio: ['pipe', 'pipe', 'ignore', 'pipe'],
      buffer: false,
      detached: true,
      reject: false,
    });
    const shell: Shell = {
      send: (text) => subprocess.stdin.write(text),
      end: () => {
        if (this.#shell !== shell) return;
        this.#shell = null;
        for (const stream of subprocess.stdio) stream?.destroy();
        this.#call?.reject(new TmuxError('The shell that runs tmux has ended.'));
        this.#endCall();
      },
    };
    subprocess.stdout.setEncoding('utf8').on('data', (chunk: string) => this.#receive(chunk));
    subprocess.once('exit', shell.end).once('error', shell.end);
    shell.send(PRELUDE);
    return shell;
  }
}

function newMark(): string {
  return randomBytes(8).toString('hex');
}
