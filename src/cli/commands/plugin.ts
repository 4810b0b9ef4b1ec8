import { join } from 'node:path';
import { execa } from 'execa';
import { ROOT } from '../../state/install-paths.ts';
import { expandFormat } from '../../tmux/query.ts';
import { defineCommand } from '../command.ts';

export default defineCommand({
  details: 'This is how tmux.conf loads a panelog that npm installed.',
  examples: ["run-shell 'panelog plugin'    # in tmux.conf"],
  async run({ socket }) {
    const serverPid = await expandFormat(socket, '#{pid}');
    const env = { TMUX: `${socket},${serverPid},0`, PANELOG_NODE: process.execPath };
    await execa('sh', [join(ROOT, 'plugin.tmux')], { env, stdio: 'inherit' });
  },
});
