import { Control } from '../../../control/control.ts';
import { controlRoutes } from '../../../server/routes/control.ts';
import { openConversation } from '../../conversations/open.ts';
import type { Feature } from '../feature.ts';

export const control: Feature = ({ socket, watcher, agents }) => {
  const plane = new Control({
    socket,
    agents,
    resume: (pane, { agent, id }) =>
      openConversation({ socket, agent, id, directory: pane.record.location.cwd, beside: pane.id }),
  });
  return { routes: controlRoutes(watcher, plane), stop: () => plane.stop() };
};
