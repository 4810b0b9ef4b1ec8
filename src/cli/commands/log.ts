import { Api } from '../../client/api.ts';
import { defineCommand } from '../command.ts';
import { connect, paneIdOf } from '../connect.ts';
import { formatEvent } from '../event-printing.ts';
import { followLog } from '../follow-log.ts';
import { print, printJson } from '../output.ts';

export default defineCommand({
  usage: '[PANE]',
  details: 'With --follow an event is printed again when it ends or grows, and --json prints one event a line.',
  options: {
    follow: { type: 'boolean', short: 'f', help: 'Keep printing events until the pane closes' },
    json: { type: 'boolean', help: 'Print JSON' },
  },
  examples: ['panelog log', 'panelog log work:2.1 --follow', "panelog log %3 --json | jq '.events[].text'"],
  async run({ socket, args: [target], options }) {
    const paneId = await paneIdOf(socket, target);
    const daemon = await connect(socket);
    const log = await new Api(daemon).events(paneId);
    if (options.follow) {
      await followLog(daemon, paneId, (event) =>
        options.json ? printJson(event, { indent: 0 }) : print(formatEvent(event)),
      );
    } else if (options.json) printJson(log);
    else for (const event of log.events) print(formatEvent(event));
  },
});
