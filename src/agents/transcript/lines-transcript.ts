import { RecentMap } from '../../util/recent-map.ts';
import type { Entry, FullEntry, Transcript } from '../agent.ts';
import { type FileOpener, MiB, type OpenFile, stampOf, TooLargeError, withFile } from '../store/files.ts';
import { withoutBody } from './entries.ts';
import { FileReader, locate, MAX_FILES, noticeInPlaceOf } from './file-reader.ts';
import { Newest } from './newest.ts';
import type { Decoder } from './steps.ts';

const FIRST_SPAN = 256 * 1024;
const SPAN_GROWTH = 3;
const MAX_BODY_LINE = 16 * MiB;
const MAX_ADVANCE_BYTES = 64 * MiB;
const MAX_ADVANCE_ENTRIES = 2000;
const REMEMBERED_POSITIONS = 2000;
const SEAM_BYTES = 256;

export interface LinesFile<Shape> {
  path: string;
  createDecoder(): Decoder<Shape>;
  /** For a file that may not be stored as it is. */
  open?: FileOpener;
}

interface Query<Kept> {
  limit: number;
  before?: string;
  keep(entry: FullEntry): Kept | null;
  maxLine?: number;
  /** Sees each reader that got to the end of the conversation. */
  atEnd?(reader: FileReader<never>, file: OpenFile): void;
}

interface Following {
  reader: FileReader<never>;
  inode: number;
  /** The last bytes read. If they are no longer there, the file was rewritten in place. */
  seam: Buffer;
}

/** A conversation kept in an append-only JSON Lines file. Its earlier turns may be in `ancestors`, oldest first. */
export class LinesTranscript<Shape> implements Transcript {
  readonly paths: string[];
  readonly #positions = new RecentMap<string, string>(REMEMBERED_POSITIONS);
  #following: Following | null = null;
  #stamp = '';
  /** The oldest position that `tail` gave. A revision of anything older is not news. */
  #floor = '';

  constructor(
    readonly own: LinesFile<Shape>,
    readonly ancestors: () => Promise<LinesFile<Shape>[]> = async () => [],
  ) {
    this.paths = [own.path];
  }

  async tail(limit: number): Promise<Entry[]> {
    this.#stamp = stampOf(this.own.path);
    this.#following = null;
    const atEnd = (reader: FileReader<never>, file: OpenFile) => this.#follow(reader, file);
    const entries = await this.#newest({ limit, keep: withoutBody, atEnd });
    this.#floor = entries[0]?.position ?? '';
    return entries;
  }

  async advance(): Promise<Entry[] | 'rewritten'> {
    const stamp = stampOf(this.own.path);
    if (stamp === this.#stamp) return [];
    const following = this.#following;
    if (!following) return this.tail(MAX_ADVANCE_ENTRIES);
    this.#stamp = stamp;
    return (await withSource(this.own, (file) => this.#readNews(following, file))) ?? [];
  }

  before(position: string, limit: number): Promise<Entry[]> {
    return this.#newest({ limit, before: position, keep: withoutBody });
  }

  async open(id: string): Promise<FullEntry | null> {
    const query = { limit: 1, keep: (entry: FullEntry) => (entry.id === id ? entry : null), maxLine: MAX_BODY_LINE };
    const position = this.#positions.get(id);
    const [remembered] = position ? await this.#newest({ ...query, before: `${position}0` }) : [];
    return remembered ?? (await this.#newest(query))[0] ?? null;
  }

  select(limit: number, test: (entry: FullEntry) => boolean): Promise<FullEntry[]> {
    return this.#newest({ limit, keep: (entry) => (test(entry) ? entry : null) });
  }

  async #readNews({ reader, inode, seam }: Following, file: OpenFile): Promise<Entry[] | 'rewritten'> {
    const isSameFile = file.stats.ino === inode && seam.equals(seamOf(file, reader.offset));
    if (!isSameFile || file.stats.size - reader.offset > MAX_ADVANCE_BYTES) return 'rewritten';

    const news = new Newest<Entry>(MAX_ADVANCE_ENTRIES + 1);
    await reader.read(file, { visit: (entry) => news.put(withoutBody(entry)) });
    this.#follow(reader, file);
    const entries = news.list().filter(({ position }) => position >= this.#floor);
    return entries.length > MAX_ADVANCE_ENTRIES ? 'rewritten' : this.#remember(entries);
  }

  #follow(reader: FileReader<never>, file: OpenFile): void {
    this.#following = { reader, inode: file.stats.ino, seam: Buffer.from(seamOf(file, reader.offset)) };
  }

  async #newest<Kept extends Entry>(query: Query<Kept>): Promise<Kept[]> {
    const files = [...(await this.ancestors()), this.own].slice(-MAX_FILES);
    const last = query.before === undefined ? files.length - 1 : locate(query.before).index;
    const found = new Newest<Kept>(query.limit);
    for (const [index, source] of [...files.entries()].slice(0, last + 1).reverse()) {
      if (found.list().length >= query.limit) break;
      const inFile = index === last ? query : { ...query, before: undefined, atEnd: undefined };
      try {
        await withSource(source, (file) => readBackwards({ file, index, source }, inFile, found));
      } catch (error) {
        if (!(error instanceof TooLargeError)) throw error;
        const notices = noticeInPlaceOf(index, error.message, inFile.before);
        for (const kept of notices.map(query.keep)) if (kept) found.put(kept);
      }
    }
    return this.#remember(found.list());
  }

  #remember<Kept extends Entry>(entries: Kept[]): Kept[] {
    for (const { id, position } of entries) this.#positions.set(id, position);
    return entries;
  }
}

/** Records only make sense forwards, so this reads ever longer spans, each ending where the last became reliable. */
async function readBackwards<Shape, Kept extends Entry>(
  { file, index, source }: { file: OpenFile; index: number; source: LinesFile<Shape> },
  query: Query<Kept>,
  found: Newest<Kept>,
): Promise<void> {
  const visit = (entry: FullEntry) => {
    const kept = query.keep(entry);
    if (kept) found.put(kept);
    else found.drop(entry.id);
  };
  let { before } = query;
  for (let span = FIRST_SPAN; ; span *= SPAN_GROWTH) {
    const end = before === undefined ? file.stats.size : Math.min(locate(before).offset || 0, file.stats.size);
    const reader = new FileReader(index, Math.max(0, end - span), source.createDecoder());
    const hasReachedEnd = await reader.read(file, { visit, before, maxLine: query.maxLine });
    if (hasReachedEnd) query.atEnd?.(reader, file);
    if (found.list().length >= query.limit) return;
    const { reliableFrom } = reader;
    if (reliableFrom !== null && (before === undefined || reliableFrom < before)) before = reliableFrom;
    if (end <= span) return;
  }
}

function withSource<Shape, Result>(
  { path, open = withFile }: LinesFile<Shape>,
  use: (file: OpenFile) => Promise<Result>,
) {
  return open(path, use);
}

function seamOf(file: OpenFile, offset: number): Buffer {
  return file.read(Math.max(0, offset - SEAM_BYTES), Math.min(offset, SEAM_BYTES));
}
