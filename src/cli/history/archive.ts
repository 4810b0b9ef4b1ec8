import type { Database } from '../../archive/database.ts';
import { ArchiveFault, asRefusal } from '../../archive/faults.ts';
import { archivePath } from '../../archive/files.ts';
import { openForReading } from '../../archive/schema.ts';
import { requestJson } from '../../client/http.ts';
import { readDaemonAddress } from '../../state/daemon-address.ts';
import { stateFolder } from '../../state/paths.ts';
import { UsageError } from '../command.ts';

const FLUSH_PATIENCE_MS = 1000;

/** Reads the archive's file. A daemon, if one runs, is first asked to write what has only just happened. */
export async function withArchive<Result>(
  socket: string,
  read: (database: Database) => Result | Promise<Result>,
): Promise<Result> {
  const daemon = readDaemonAddress(socket);
  const call = { body: {}, signal: AbortSignal.timeout(FLUSH_PATIENCE_MS) };
  if (daemon) await requestJson(daemon, 'history/flush', call).catch(() => {});
  return explained(() => read(openForReading(archivePath(stateFolder(socket)))));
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
