import { ArchiveThread } from '../archive/archive-thread.ts';
import { archivePath } from '../archive/files.ts';
import { type ServerIdentity, serverName } from '../tmux/listing.ts';
import { systemClock } from '../util/system-clock.ts';
import { Archiver } from '../watch/archiver.ts';

/** `report` tells the user. */
export function createArchiver(
  stateFolder: string,
  server: ServerIdentity,
  report: (message: string) => void,
): Archiver {
  const onSetAside = (path: string): void => report(`The archive was damaged. It is set aside as ${path}`);
  return new Archiver({
    archive: new ArchiveThread(archivePath(stateFolder), onSetAside),
    server: serverName(server),
    clock: systemClock,
    onFault: (fault) => report(fault ? `${fault.message} ${fault.fix}` : 'The archive is being written again.'),
  });
}
