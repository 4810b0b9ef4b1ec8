import {
  closeSync,
  existsSync,
  fstatSync,
  mkdirSync,
  openSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { MAX_REPORT_LENGTH, parseReports, type ShellReport } from '../screen/shell/reports.ts';
import { attempt } from '../util/attempt.ts';

/** A shell that opened the file just before it was replaced has this long to write to it. */
const LATE_WRITE_MS = 2000;
/** A shell empties the file long before it is this big, so a bigger one is damage, and is dropped unread. */
export const MAX_FILE_BYTES = 4 * 1024 * 1024;

/** The file that the shell integration appends to in one pane. A read-only state folder only costs the reports. */
export class ShellReportFile {
  /** Files that have been replaced and have no name any more, oldest first. */
  readonly #replaced = new Set<number>();
  /** What was read from those and has not been taken. */
  #moved: ShellReport[] = [];
  #unfinished: Buffer = Buffer.alloc(0);

  constructor(private readonly path: string) {}

  /** Whether any shell in the pane has loaded the integration. */
  exists(): boolean {
    return existsSync(this.path);
  }

  /** The reports that have not been taken, oldest first. They stay on disk, in case the daemon ends before it uses them. */
  peek(): ShellReport[] {
    const size = this.#size;
    const current = size > 0 && size <= MAX_FILE_BYTES ? attempt(() => readFileSync(this.path)) : null;
    this.#readReplaced();
    return this.#moved.concat(current ? parse(Buffer.concat([this.#unfinished, current])).reports : []);
  }

  /** Takes the oldest reports, and empties the disk of all. Emptying the file in place could lose one that is written just then. */
  take(count: number): void {
    if (this.#size > 0) attempt(() => this.#replace());
    this.#readReplaced();
    this.#moved.splice(0, count);
  }

  /** Tells the pane's shells to write nothing, and drops what they have written. */
  hide(): void {
    attempt(() => {
      mkdirSync(dirname(this.path), { recursive: true, mode: 0o700 });
      writeFileSync(this.#marker, '', { mode: 0o600 });
      if (this.exists()) writeFileSync(this.path, '');
    });
  }

  show(): void {
    attempt(() => rmSync(this.#marker, { force: true }));
  }

  remove(): void {
    attempt(() => rmSync(this.path, { force: true }));
    this.show();
  }

  get #marker(): string {
    return `${this.path}.hidden`;
  }

  get #size(): number {
    return attempt(() => statSync(this.path, { throwIfNoEntry: false })?.size) ?? 0;
  }

  /** Newest first, so that a late write to an older file is seen with whatever followed it. */
  #readReplaced(): void {
    const fresh = [...this.#replaced].toReversed().map((file) => attempt(() => readOn(file)) ?? Buffer.alloc(0));
    if (fresh.every(({ length }) => length === 0)) return;
    const { reports, unfinished } = parse(Buffer.concat([this.#unfinished, ...fresh.toReversed()]));
    this.#moved = this.#moved.concat(reports);
    this.#unfinished = unfinished.length < MAX_REPORT_LENGTH ? unfinished : Buffer.alloc(0);
  }

  #replace(): void {
    const empty = `${this.path}.new`;
    writeFileSync(empty, '', { mode: 0o600 });
    const file = openSync(this.path, 'r');
    this.#replaced.add(file);
    setTimeout(() => {
      this.#replaced.delete(file);
      closeSync(file);
    }, LATE_WRITE_MS).unref();
    renameSync(empty, this.path);
  }
}

/** What has been written since the last read. */
function readOn(file: number): Buffer | null {
  return fstatSync(file).size > MAX_FILE_BYTES ? null : readFileSync(file);
}

function parse(bytes: Buffer): { reports: ShellReport[]; unfinished: Buffer } {
  const end = bytes.lastIndexOf('\n') + 1;
  const { reports, rest } = parseReports(bytes.toString('utf8', 0, end));
  return { reports, unfinished: Buffer.concat([Buffer.from(rest), bytes.subarray(end)]) };
}
