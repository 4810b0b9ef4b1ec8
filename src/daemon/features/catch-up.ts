import { Hono } from 'hono';
import { StatusLine } from '../../notify/status-line.ts';
import { digestRoutes } from '../../server/routes/digest.ts';
import { searchRoutes } from '../../server/routes/search.ts';
import { Summarizer } from '../../summary/summarizer.ts';
import type { Feature } from '../feature.ts';

/** The ways to learn what happened: digest, summaries, search and the status line. */
export const catchUp: Feature = ({ socket, store, watcher, agents, archiver }) => {
  const summarizer = new Summarizer();
  watcher.forgetter.on('wipe', () => summarizer.forget()).on('wipeAll', () => summarizer.forget());
  watcher.forgetter.on('wipeEvents', () => summarizer.forget());

  const statusLine = new StatusLine(socket, store);
  watcher.on('settings', (settings) => (settings.statusLine ? statusLine.turnOn() : statusLine.turnOff()));

  return {
    routes: new Hono()
      .route('/', digestRoutes(store, watcher, summarizer))
      .route('/', searchRoutes(watcher, { store, agents, archiver })),
    async stop() {
      summarizer.stop();
      await statusLine.turnOff();
    },
  };
};
