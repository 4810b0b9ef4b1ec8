import { ArchiveThread } from '../../archive/archive-thread.ts';
import { archivePath } from '../../archive/files.ts';
import { historyRoutes } from '../../server/routes/history.ts';
import { serverName } from '../../tmux/listing.ts';
import type { Feature } from '../feature.ts';

export const history: Feature = ({ stateFolder, server, log }) => {
  const archive = new ArchiveThread(archivePath(stateFolder), (path) =>
    log.write(`Set a damaged archive aside: ${path}`),
  );
  return { routes: historyRoutes(archive, serverName(server)) };
};
