import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { readDaemonAddress } from '../../src/state/daemon-address.ts';
import { ROOT, Sandbox } from '../support/sandbox.ts';

/** What each release did and wrote, in a folder that is named after its commit. */
export const RELEASES = join(import.meta.dirname, 'releases');

/** A sandbox that runs the panelog in `root`, and writes nothing into the state folder by itself. */
class ReleaseSandbox extends Sandbox {
  constructor(root) {
    super();
    this.root = root;
  }

  panelog(args, options = {}) {
    const command = [join(this.root, 'dist/cli.js'), '-S', this.socket, ...args];
    return this.run(process.execPath, command, { reject: false, ...options });
  }

  async start() {
    await this.panelog(['start'], { reject: true });
    ({ url: this.url, token: this.token } = readDaemonAddress(this.socket, this.env));
  }
}

export function sandboxOf(root = ROOT) {
  const box = new ReleaseSandbox(root);
  onTestFinished(() => box.close());
  return box;
}
