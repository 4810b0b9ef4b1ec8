import { messageOf, Refusal } from '../protocol/refusal.ts';

const FAULTS = {
  full: { cause: 'the disk is full', fix: 'Free some space, or lower @panelog-archive-mb.' },
  unwritable: { cause: 'its folder cannot be written to', fix: 'Check its permissions, or set PANELOG_STATE_DIR.' },
  locked: { cause: 'another program has it locked', fix: 'Close the program that has it open.' },
  corrupt: { cause: 'its file is damaged', fix: 'The daemon sets a damaged file aside and begins a new one.' },
  newer: { cause: 'a newer panelog wrote it', fix: 'Upgrade panelog, or move the file away.' },
  driver: { cause: 'libsql does not load', fix: 'Run "npm install" in panelog\'s folder.' },
  other: { cause: 'it failed', fix: '"panelog doctor" says where the log is.' },
};

export type FaultKind = keyof typeof FAULTS;

/** By the codes of SQLite, zlib and the system. libsql gives a failure to open as text that ends in SQLite's number. */
const SIGNS: [FaultKind, RegExp][] = [
  ['full', /^(SQLITE_FULL|SQLITE_IOERR_(WRITE|SHMSIZE)|ENOSPC|EDQUOT)/],
  ['unwritable', /^(SQLITE_(READONLY|CANTOPEN|PERM)|EACCES|EPERM|EROFS|ENOTDIR|EEXIST)|: 14"\)$/],
  ['locked', /^SQLITE_(BUSY|LOCKED)/],
  ['corrupt', /^(SQLITE_(CORRUPT|NOTADB)|Z_(DATA|BUF)_ERROR)/],
];

/** Why the archive cannot be used just now. */
export class ArchiveFault extends Refusal {
  readonly fix: string;

  constructor(
    readonly kind: FaultKind,
    readonly detail: unknown,
  ) {
    const [firstLine] = messageOf(detail).split('\n');
    super(503, 'archive_unavailable', `The archive cannot be used: ${FAULTS[kind].cause} (${firstLine}).`);
    this.fix = FAULTS[kind].fix;
  }
}

/** A refusal of the request stays what it is. Anything else is a fault of the archive. */
export function asRefusal(error: unknown): Refusal {
  if (error instanceof Refusal) return error;
  const sign = (error as NodeJS.ErrnoException).code || messageOf(error);
  return new ArchiveFault(SIGNS.find(([, pattern]) => pattern.test(sign))?.[0] ?? 'other', messageOf(error));
}
