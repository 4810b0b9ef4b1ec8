import { NotifyCommand } from '../../notify/command.ts';
import { Notifier } from '../../notify/notifier.ts';
import { PushSender } from '../../notify/sender.ts';
import { Subscribers } from '../../notify/subscribers.ts';
import { Vapid } from '../../notify/vapid.ts';
import { pushRoutes } from '../../server/routes/push.ts';
import { panesInSight } from '../../tmux/clients.ts';
import type { Feature } from '../feature.ts';

/** Tells the user that a pane needs them, by web push and through their own command. */
export const notifications: Feature = ({ socket, stateFolder, store, watcher, onError }) => {
  const subscribers = new Subscribers(stateFolder);
  const vapid = new Vapid(stateFolder, () => watcher.settings);
  const command = new NotifyCommand(() => watcher.settings, onError);
  const notifier = new Notifier(store, {
    channels: [new PushSender(vapid, subscribers, onError), command],
    panesInSight: () => panesInSight(socket),
    onError,
  });
  watcher.forgetter.on('wipe', (paneId) => notifier.withdraw(paneId)).on('wipeAll', () => notifier.withdraw());

  return {
    routes: pushRoutes(vapid, subscribers),
    start: () => notifier.start(),
    stop() {
      notifier.stop();
      command.stop();
    },
  };
};
