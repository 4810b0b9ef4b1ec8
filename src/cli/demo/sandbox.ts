import { mkdtempSync, realpathSync } from 'node:fs';
import { mkdir, rm, symlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { execa } from 'execa';
import { archiveNoticeFile } from '../../state/archive-notice.ts';
import { CLI_BUNDLE, DIST } from '../../state/install-paths.ts';
import { stateFolder } from '../../state/paths.ts';
import { shellQuote } from '../../text/shell-quote.ts';
import { PrivateServer } from '../../tmux/private-server.ts';
import { archivePastWeek } from './past.ts';

const STAND_INS = ['cargo', 'claude', 'git', 'npm'];
/** All that the demo inherits. Any other variable might lead to the user's own server, state or agents. */
const INHERITED = /^(?:TERM|TERMINFO(?:_DIRS)?|COLORTERM|LANG|LC_\w+|TZ|LD_LIBRARY_PATH)$/;
const BASHRC = String.raw`PS1='\[\e[34m\]\w\[\e[0m\] $ '
eval "$(panelog shell-init bash)"
`;

/** A temporary folder with a HOME, a state folder and a tmux socket of its own. */
export class DemoSandbox {
  readonly #folder = realpathSync(mkdtempSync(join(tmpdir(), 'panelog-demo-')));
  readonly #bin = join(this.#folder, 'bin');
  readonly home = join(this.#folder, 'home');
  readonly socket = join(this.#folder, 'tmux');
  readonly stateRoot = join(this.#folder, 'state');
  readonly #place = {
    cwd: this.#folder,
    env: {
      ...Object.fromEntries(Object.entries(process.env).filter(([name]) => INHERITED.test(name))),
      HOME: this.home,
      PATH: [this.#bin, process.env.PATH].join(delimiter),
      SHELL: '/bin/sh',
      PANELOG_STATE_DIR: this.stateRoot,
      BASH_SILENCE_DEPRECATION_WARNING: '1',
    },
  };
  readonly tmux = new PrivateServer(this.socket, this.#place);

  async furnish(): Promise<void> {
    const links = join(this.#folder, 'stand-ins');
    for (const folder of [this.home, this.#bin, links]) await mkdir(folder);
    await writeFile(join(this.home, '.bashrc'), BASHRC);
    await this.#addCommand('panelog', CLI_BUNDLE);
    const state = stateFolder(this.socket, this.#place.env);
    // The demo's archive goes with the demo, so there is nothing to warn of.
    await archiveNoticeFile(state).write({ at: Date.now() });
    await archivePastWeek(state, this.home);
    for (const name of STAND_INS) {
      // panelog knows an agent by the name of its script.
      await symlink(join(DIST, 'demo-actor.cjs'), join(links, name));
      await this.#addCommand(name, join(links, name));
    }
  }

  async panelog(...args: string[]): Promise<string> {
    const options = { ...this.#place, extendEnv: false, stdin: 'ignore' } as const;
    return (await execa(process.execPath, [CLI_BUNDLE, '-S', this.socket, ...args], options)).stdout;
  }

  async strike(): Promise<void> {
    await this.panelog('stop').catch(() => {});
    await this.tmux.run('kill-server').catch(() => {});
    await rm(this.#folder, { recursive: true, force: true, maxRetries: 5 });
  }

  #addCommand(name: string, script: string): Promise<void> {
    const launcher = `#!/bin/sh\nexec ${shellQuote(process.execPath, script)} "$@"\n`;
    return writeFile(join(this.#bin, name), launcher, { mode: 0o700 });
  }
}
