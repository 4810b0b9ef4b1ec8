import { deflateRawSync, inflateRawSync } from 'node:zlib';
import type { Snapshot, SnapshotSummary } from '../protocol/responses.ts';
import { plainText } from '../text/text.ts';
import { type ByteBudget, ByteCache } from '../util/byte-cache.ts';

const MAX_SNAPSHOTS = 200;
/** A screen is small, so small buffers do, and leave little garbage. */
const DEFLATE = { level: 1, windowBits: 12, memLevel: 5, chunkSize: 1024 };

type Label = Omit<Snapshot, 'lines' | 'styled'>;

interface Drawn {
  styled: string[];
  width: number;
  height: number;
}

/** A pane's last distinct screens, which keep what tmux has redrawn away. */
export class SnapshotRing {
  readonly #cache: ByteCache<Label>;
  #count = 0;

  constructor(budget: ByteBudget) {
    this.#cache = new ByteCache(budget, MAX_SNAPSHOTS);
  }

  list(): SnapshotSummary[] {
    return this.#cache.labels.map(({ id, ts }) => ({ id, ts }));
  }

  get(id: string): Snapshot | null {
    const item = this.#cache.get(id);
    if (!item) return null;
    const styled = inflateRawSync(item.encoded).toString().split('\n');
    return toSnapshot(id, item.label.ts, { ...item.label, styled });
  }

  add({ styled, width, height }: Drawn, ts: number): void {
    const id = String(++this.#count);
    // Copied, because zlib's result is a slice of a larger buffer.
    this.#cache.put(id, new Uint8Array(deflateRawSync(styled.join('\n'), DEFLATE)), { id, ts, width, height });
  }

  /** Takes back the newest screen, when the next is only the same one further along. */
  dropNewest(): void {
    this.#cache.delete(String(this.#count));
  }

  clear(): void {
    this.#cache.clear();
  }
}

export function toSnapshot(id: string, ts: number, { styled, width, height }: Drawn): Snapshot {
  return { id, ts, width, height, styled, lines: styled.map((row) => plainText(row).trimEnd()) };
}
