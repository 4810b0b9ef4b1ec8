import { createInterface } from 'node:readline';

/** Runs tmux commands through one client in control mode. A program for each would cost more than the day itself. */
export class ControlClient {
  #replies = [];
  #client;

  constructor(box) {
    const args = ['-u', '-S', box.socket, '-C', 'attach', '-f', 'no-output,ignore-size'];
    this.#client = box.run('tmux', args, { buffer: false, reject: false });
    let block = null;
    createInterface(this.#client.stdout).on('line', (line) => {
      // The last field is 1 for a command that this client sent.
      if (!block) block = /^%begin .* 1$/.test(line) ? { id: line.slice('%begin'.length), rows: [] } : null;
      else if (line === `%end${block.id}` || line === `%error${block.id}`) {
        const { resolve, reject } = this.#replies.shift();
        if (line.startsWith('%end')) resolve(block.rows.join('\n'));
        else reject(new Error(block.rows.join('\n')));
        block = null;
      } else block.rows.push(line);
    });
  }

  run(...args) {
    const quoted = args.map((arg) => `"${arg.replace(/["\\$~]/g, '\\$&').replaceAll('\n', '\\n')}"`);
    this.#client.stdin.write(`${quoted.join(' ')}\n`);
    return new Promise((resolve, reject) => this.#replies.push({ resolve, reject }));
  }

  async close() {
    this.#client.stdin.end();
    await this.#client;
  }
}
