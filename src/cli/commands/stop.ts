import { defineCommand } from '../command.ts';
import { stopDaemon } from '../daemon/lifecycle.ts';

export default defineCommand({
  examples: ['panelog stop'],
  async run({ socket }) {
    console.log((await stopDaemon(socket)) ? 'Stopped.' : 'Not running.');
  },
});
