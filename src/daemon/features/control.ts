import { Control } from '../../control/control.ts';
import { controlRoutes } from '../../server/routes/control.ts';
import type { Feature } from '../feature.ts';
import { resumeBeside } from './conversations.ts';

export const control: Feature = (daemon) => {
  const { socket, store, watcher, agents } = daemon;
  const plane = new Control({ socket, agents, resume: (pane, asked) => resumeBeside(daemon, pane, asked) });
  return { routes: controlRoutes(store, watcher, plane), stop: () => plane.stop() };
};
