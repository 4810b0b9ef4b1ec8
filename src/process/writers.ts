import { spawnSync } from 'node:child_process';
import { constants, lstatSync, readdirSync, readlinkSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { attempt } from '../util/attempt.ts';
import { systemEnvironment } from './system-programs.ts';

/** The pid of a process that has the file open for writing. Readers, such as `tail -f`, lose nothing by an edit. */
export function findWriter(file: string): number | undefined {
  return process.platform === 'linux' ? askProc(file) : askLsof(file);
}

function askProc(file: string): number | undefined {
  const { ino } = statSync(file);
  // The name is the cheap test, and the inode the sure one. The link's own mode tells how the file was opened.
  const writesToFile = (descriptor: string) =>
    readlinkSync(descriptor).startsWith(dirname(file)) &&
    statSync(descriptor).ino === ino &&
    (lstatSync(descriptor).mode & constants.S_IWUSR) !== 0;
  const pids = readdirSync('/proc').map(Number).filter(Boolean);
  // Processes end while we look, and other users' are closed to us.
  return pids.find((pid) =>
    attempt(() => readdirSync(`/proc/${pid}/fd`))?.some((fd) => attempt(() => writesToFile(`/proc/${pid}/fd/${fd}`))),
  );
}

function askLsof(file: string): number | undefined {
  const { stdout } = spawnSync('lsof', ['-w', '-F', 'pa', '--', file], {
    env: systemEnvironment(),
    encoding: 'utf8',
    timeout: 10_000,
  });
  // A `p` line opens each process, and an `a` line gives the access of each of its descriptors.
  const writer = stdout?.split(/^p/m).find((fields) => /^a[wu]$/m.test(fields));
  return writer ? Number.parseInt(writer, 10) : undefined;
}
