import type { Database } from '../../archive/database.ts';
import { ArchiveFault, asRefusal } from '../../archive/faults.ts';
import { archivePath } from '../../archive/files.ts';
import { openForReading } from '../../archive/schema.ts';
import { stateFolder } from '../../state/paths.ts';
import { askDaemon } from '../ask-daemon.ts';
import { UsageError } from '../command.ts';
import { warn } from '../output.ts';

const BRIEF_POST = { body: {}, patienceMs: 1000 };

/** Reads the archive's file. A daemon, if one runs, is first asked to write what has only just happened. */
export async function withArchive<Result>(
  socket: string,
  read: (database: Database) => Result | Promise<Result>,
): Promise<Result> {
  const flushed = await askDaemon<{ written: boolean }>(socket, 'history/flush', BRIEF_POST);
  return explained(async () => {
    try {
      const result = await read(openForReading(archivePath(stateFolder(socket))));
      if (flushed?.written === false) warn('The newest events could not be archived. "panelog doctor" says why.');
      return result;
    } catch (error) {
      const fault = asRefusal(error);
      if (fault instanceof ArchiveFault && fault.kind === 'corrupt')
        await askDaemon(socket, 'history/verify', BRIEF_POST);
      throw error;
    }
  });
}

/** Turns what the archive refuses into what a command says. */
export async function explained<Result>(work: () => Result | Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof UsageError) throw error;
    const refusal = asRefusal(error);
    if (refusal instanceof ArchiveFault) throw new Error(`${refusal.message} ${refusal.fix}`);
    throw refusal.status === 400 ? new UsageError(refusal.message.replace(/^"(\w+)"/, '--$1')) : refusal;
  }
}
