import { stopDaemon } from '../../daemon/lifecycle.ts';
import { defineCommand } from '../command.ts';
import { print } from '../output.ts';

export default defineCommand({
  examples: ['panelog stop'],
  async run({ socket }) {
    print((await stopDaemon(socket)) ? 'Stopped.' : 'Not running.');
  },
});
