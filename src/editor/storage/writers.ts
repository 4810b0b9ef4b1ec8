import { spawnSync } from 'node:child_process';
import { constants, lstatSync, readdirSync, statSync } from 'node:fs';

/** The pid of a process that has the file open for writing. Readers, such as `tail -f`, lose nothing by an edit. */
export function findWriter(file: string): number | undefined {
  return process.platform === 'linux' ? askProc(file) : askLsof(file);
}

function askProc(file: string): number | undefined {
  const { dev, ino } = statSync(file, { bigint: true });
  const writesToFile = (descriptor: string) => {
    // The link's own mode tells how the descriptor was opened.
    if (!(lstatSync(descriptor).mode & constants.S_IWUSR)) return false;
    const opened = statSync(descriptor, { bigint: true });
    return opened.ino === ino && opened.dev === dev;
  };
  const pids = readdirSync('/proc').map(Number).filter(Boolean);
  return pids.find((pid) =>
    ifVisible(() => readdirSync(`/proc/${pid}/fd`))?.some((fd) =>
      ifVisible(() => writesToFile(`/proc/${pid}/fd/${fd}`)),
    ),
  );
}

/** Processes end while we look, and other users' are closed to us. */
function ifVisible<Value>(look: () => Value): Value | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}

function askLsof(file: string): number | undefined {
  const { stdout } = spawnSync('/usr/sbin/lsof', ['-w', '-F', 'pa', '--', file], { encoding: 'utf8', timeout: 10_000 });
  // A `p` line opens each process, and an `a` line gives the access of each of its descriptors.
  const writer = stdout?.split(/^p/m).find((fields) => /^a[wu]$/m.test(fields));
  return writer ? Number.parseInt(writer, 10) : undefined;
}
