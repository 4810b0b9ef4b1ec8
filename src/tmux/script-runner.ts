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

/**
 * Runs tmux scripts through one long-lived `sh`, one at a time. Forking from Node blocks its event loop for longer the
 * more memory it holds; forking from a small shell does not.
 */
export class ScriptRunner {
  readonly #terminator = randomBytes(8).toString('hex');
  #shell: Shell | null = null;
  readonly #queue = new Queue();
  #reply: { output: string; resolve(output: string): void; reject(error: Error): void } | null = null;
  #isClosed = false;

  constructor(private readonly socket: string) {}

  /** A failing command spoils only its own line. There is no time-out: a stopped server gets one client, not a pile. */
  run(script: string): Promise<string> {
    const end = this.#terminator;
    return this.#queue.run(() => this.#send(`source-file - <<'${end}'\n${script}\n${end}`));
  }

  /** A few commands as arguments, which costs tmux less than a script does. They are quoted as for `sh`. */
  runList(commands: readonly string[]): Promise<string> {
    return this.#queue.run(() => this.#send(`</dev/null ${commands.join(' \\; ')}`));
  }

  close(): void {
    this.#isClosed = true;
    this.#shell?.end();
  }

  #send(args: string): Promise<string> {
    return new Promise((resolve, reject) => {
      if (this.#isClosed) throw new TmuxError('The connection to tmux is closed.');
      this.#reply = { output: '', resolve, reject };
      this.#shell ??= this.#spawn();
      this.#shell.send(`tmux -u -S "$1" 3<&- ${args}\necho ${this.#terminator}\n`);
    });
  }

  #receive(chunk: string): void {
    const reply = this.#reply;
    if (!reply) return;
    reply.output += chunk;
    const ending = `${this.#terminator}\n`;
    // Looking at the whole output would flatten it for every chunk.
    if (!(chunk.length >= ending.length ? chunk : reply.output).endsWith(ending)) return;
    this.#reply = null;
    reply.resolve(reply.output.slice(0, -ending.length));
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
        this.#reply?.reject(new TmuxError('The shell that runs tmux has ended.'));
        this.#reply = null;
      },
    };
    subprocess.stdout.setEncoding('utf8').on('data', (chunk: string) => this.#receive(chunk));
    subprocess.once('exit', shell.end).once('error', shell.end);
    shell.send(PRELUDE);
    return shell;
  }
}
