import { parseTime } from '../../archive/times.ts';
import type { Api } from '../../client/api.ts';
import { type DaemonAccess, PaneFollower } from '../../client/follow-pane.ts';
import { hasStatus } from '../../client/http.ts';
import { changesBetween, type LogVersion } from '../../client/log-changes.ts';
import { withoutPassages } from '../../log/passages.ts';
import { messageOf } from '../../protocol/refusal.ts';
import type { EventsResponse } from '../../protocol/responses.ts';
import type { EventWithBody, LogEvent } from '../../protocol/types.ts';
import { defineCommand, UsageError } from '../command.ts';
import { lastingAccess, paneIdOf } from '../connect.ts';
import { formatEvent } from '../event-printing.ts';
import { wholeNumber } from '../numbers.ts';
import { print, printJson } from '../output.ts';

const PAGE_EVENTS = 1000;

interface Selection {
  count?: number;
  since?: number;
  /** Lines of text with --output have a command's output once, under the command. */
  isFolded?: boolean;
}

export default defineCommand({
  usage: '[PANE]',
  details: `PANE is any tmux target, or the name of a window. T is a duration back from now (90m, 2d), today, yesterday or an ISO
date. With --follow an event is printed again when it ends or grows, and --json prints one event a line.`,
  options: {
    limit: { type: 'string', value: 'N', short: 'n', help: 'Print only the last N events' },
    since: { type: 'string', value: 'T', help: 'Print only the events from this time on' },
    output: { type: 'boolean', short: 'o', help: "Print each command's output under it; with --json, as its body" },
    follow: { type: 'boolean', short: 'f', help: 'Keep printing events until the pane closes' },
    json: { type: 'boolean', help: 'Print JSON' },
  },
  examples: [
    'panelog log dev -n 5 --output',
    'panelog log work:2.1 --since 10m --follow',
    "panelog log %3 --json | jq '.events[].text'",
  ],
  async run({ socket, args: [target], options }) {
    const count = options.limit === undefined ? undefined : wholeNumber('-n', options.limit);
    const since = options.since === undefined ? undefined : startOf(options.since);
    const paneId = await paneIdOf(socket, target);
    const daemon = await lastingAccess(socket, { mayRestart: false, isBackground: !process.stdout.isTTY });
    const { api } = daemon;

    const isFolded = options.output && !options.json && !options.follow;
    const current = await api.events(paneId);
    const log = await selected(api, paneId, current, { count, since, isFolded });
    const open = (event: LogEvent) => (options.output ? withOutput(api, paneId, event, !options.follow) : event);
    const printEvent = async (event: LogEvent): Promise<void> => {
      const opened = await open(event);
      if (options.json) printJson(opened, { indent: 0 });
      else print(formatEvent(opened));
    };

    if (options.json && !options.follow) {
      const events: EventWithBody[] = [];
      for (const event of log.events) events.push(await open(event));
      return printJson({ ...log, events });
    }
    for (const event of log.events) await printEvent(event);
    if (options.follow) for await (const event of changesAfter(current, daemon, paneId)) await printEvent(event);
  },
});

function startOf(typed: string): number {
  try {
    return parseTime('since', typed, Date.now()).start;
  } catch (error) {
    throw new UsageError(messageOf(error).replace('"since"', '--since'));
  }
}

/** The log, with as many earlier pages as it takes to reach the count or the time. */
async function selected(
  api: Api,
  paneId: string,
  current: EventsResponse,
  { count, since, isFolded }: Selection,
): Promise<EventsResponse> {
  let log = current;
  const shown = (events: LogEvent[]): LogEvent[] => (isFolded ? withoutPassages(events) : events);
  const startIn = (events: LogEvent[]): number => {
    const first = events.findIndex(({ ts }) => ts !== null && ts >= (since ?? 0));
    const byTime = since === undefined ? 0 : first === -1 ? events.length : first;
    return Math.max(byTime, events.length - (count ?? events.length));
  };
  while ((count ?? since) !== undefined && log.earlier !== null && startIn(shown(log.events)) === 0) {
    const { events, earlier, end } = await api.earlier(paneId, log.earlier, PAGE_EVENTS);
    log = { ...log, earlier, end, events: [...events, ...log.events] };
  }
  const events = shown(log.events);
  const start = startIn(events);
  const paging = start > 0 && {
    earlier: `${log.log_id}.${events[start]?.order ?? `${events.at(-1)?.order}~`}`,
    end: undefined,
  };
  return { ...log, ...paging, events: events.slice(start) };
}

async function withOutput(api: Api, paneId: string, event: LogEvent, evenIfRunning: boolean): Promise<EventWithBody> {
  if (!['command', 'tool'].includes(event.kind) || (event.meta?.running && !evenIfRunning)) return event;
  const orNothing = (error: unknown) => (hasStatus(error, 404) ? undefined : Promise.reject(error));
  const { body } = (await api.event(paneId, event.id).catch(orNothing)) ?? {};
  return { ...event, body: body ?? (event.ref && (await api.historyEvent(event.ref).catch(orNothing))?.body) };
}

/** Each event that is added or revised, across restarts of the daemon, until the pane closes. */
async function* changesAfter(log: LogVersion, daemon: DaemonAccess, paneId: string): AsyncGenerator<LogEvent> {
  const follower = new PaneFollower(daemon, paneId);
  try {
    for (let last = log; ; ) {
      const view = await follower.next();
      if (view === 'quiet') continue;
      if (view === 'gone') return;
      const now = { ...view.pane, events: view.events };
      yield* changesBetween(last, now);
      if (view.pane.closed) return;
      last = now;
    }
  } finally {
    follower.stop();
  }
}
