import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as v from 'valibot';
import { ArchiveThread } from '../archive/archive-thread.ts';
import { archivePath } from '../archive/files.ts';
import { StateFile } from '../state/state-file.ts';
import { type ServerIdentity, serverName } from '../tmux/listing.ts';
import { systemClock } from '../util/system-clock.ts';
import { Archiver } from '../watch/archiver.ts';

/** A disk that is nearly full comes and goes, and tmux must not say so every few seconds. */
const REPEAT_AFTER_MS = 600_000;

/** `report` tells the user. */
export async function createArchiver(
  stateFolder: string,
  server: ServerIdentity,
  report: (message: string) => void,
): Promise<Archiver> {
  const path = archivePath(stateFolder);
  const reportedAt = new Map<string, number>();
  return new Archiver({
    archive: new ArchiveThread(path, (aside) => report(`The archive was damaged. It is set aside as ${aside}`)),
    server: serverName(server),
    isFirstServer: await isFirstServer(stateFolder, serverName(server)),
    clock: systemClock,
    hasFile: () => existsSync(path),
    onFault(fault) {
      const message = fault ? `${fault.message} ${fault.fix}` : 'The archive is being written again.';
      if (systemClock.now() - (reportedAt.get(message) ?? Number.NEGATIVE_INFINITY) < REPEAT_AFTER_MS) return;
      reportedAt.set(message, systemClock.now());
      report(message);
    },
  });
}

/** The file lies outside the archive, so that it outlasts forgetting everything. */
async function isFirstServer(stateFolder: string, server: string): Promise<boolean> {
  const file = new StateFile(join(stateFolder, 'first-server.json'), 1, v.object({ server: v.string() }));
  const first = await file.read();
  if (!first) await file.write({ server }).catch(() => {});
  return (first?.server ?? server) === server;
}
