import { Hono } from 'hono';
import { Notifier } from '../../notify/notifier.ts';
import { PushSender } from '../../notify/sender.ts';
import { StatusLine } from '../../notify/status-line.ts';
import { Subscribers } from '../../notify/subscribers.ts';
import { digestRoutes } from '../../server/routes/digest.ts';
import { pushRoutes } from '../../server/routes/push.ts';
import { searchRoutes } from '../../server/routes/search.ts';
import { Summarizer } from '../../summary/summarizer.ts';
import { panesInSight } from '../../tmux/clients.ts';
import type { Feature } from '../feature.ts';

/** The ways to learn what happened: digest, summaries, search, status line and notifications. */
export const catchUp: Feature = ({ socket, stateFolder, store, watcher, agents, onError }) => {
  const summarizer = new Summarizer();
  watcher.on('wipe', () => summarizer.forget()).on('wipeAll', () => summarizer.forget());

  const statusLine = new StatusLine(socket, store);
  watcher.on('settings', (settings) => (settings.statusLine ? statusLine.turnOn() : statusLine.turnOff()));

  const subscribers = new Subscribers(stateFolder);
  const sender = new PushSender(stateFolder, subscribers, onError);
  const notifier = new Notifier(store, {
    hasSubscribers: async () => (await subscribers.list()).length > 0,
    panesInSight: () => panesInSight(socket),
    send: (message) => sender.send(message),
    onError,
  });

  return {
    routes: new Hono()
      .route('/', digestRoutes(store, watcher, summarizer))
      .route('/', searchRoutes(watcher, { store, agents }))
      .route('/', pushRoutes(sender, subscribers)),
    start: () => notifier.start(),
    async stop() {
      notifier.stop();
      summarizer.stop();
      await statusLine.turnOff();
    },
  };
};
