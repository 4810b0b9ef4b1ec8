import { stopDaemon } from '../../daemon/lifecycle.ts';
import { defineCommand } from '../command.ts';

export default defineCommand({
  examples: ['panelog stop'],
  async run({ socket }) {
    console.log((await stopDaemon(socket)) ? 'Stopped.' : 'Not running.');
  },
});
