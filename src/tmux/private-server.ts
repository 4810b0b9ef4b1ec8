import { execa } from 'execa';

/** A tmux server of panelog's own, for the demo. It reads no configuration, and has no environment but `env`. */
export class PrivateServer {
  constructor(
    private readonly socket: string,
    private readonly place: { cwd: string; env: NodeJS.ProcessEnv },
  ) {}

  /** The first command starts the server. */
  async run(...args: string[]): Promise<string> {
    const options = { ...this.place, extendEnv: false, stdin: 'ignore' } as const;
    return (await execa('tmux', ['-u', '-f', '/dev/null', '-S', this.socket, ...args], options)).stdout;
  }

  /** Resolves when the user detaches, or the server ends. */
  async attach(): Promise<void> {
    const options = { ...this.place, extendEnv: false, stdio: 'inherit', reject: false } as const;
    await execa('tmux', ['-u', '-S', this.socket, 'attach'], options);
  }
}
