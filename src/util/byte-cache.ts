/** What an item costs beside its bytes: its key, its label and its buffer's own objects. */
const OVERHEAD_BYTES = 600;

/** A number of bytes that many caches share. When it runs out, the fullest cache gives up its oldest item. */
export class ByteBudget {
  readonly caches = new Set<ByteCache<unknown>>();
  used = 0;

  constructor(private readonly maxBytes: number) {}

  enforce(): void {
    while (this.used > this.maxBytes) {
      let fullest: ByteCache<unknown> | undefined;
      for (const cache of this.caches) if (cache.bytes > (fullest?.bytes ?? 0)) fullest = cache;
      if (!fullest) return;
      fullest.dropOldest();
    }
  }
}

/** Encoded texts by key, oldest first, each with a small label. Unlike a string, bytes cost what is counted. */
export class ByteCache<Label> {
  bytes = 0;
  readonly #items = new Map<string, { encoded: Uint8Array; label: Label }>();

  constructor(
    private readonly budget: ByteBudget,
    private readonly maxItems: number,
  ) {}

  get labels(): Label[] {
    return [...this.#items.values()].map(({ label }) => label);
  }

  get(key: string): { encoded: Uint8Array; label: Label } | null {
    return this.#items.get(key) ?? null;
  }

  put(key: string, encoded: Uint8Array, label: Label): void {
    this.delete(key);
    this.#items.set(key, { encoded, label });
    this.#count(encoded.length + OVERHEAD_BYTES);
    if (this.#items.size > this.maxItems) this.dropOldest();
    this.budget.enforce();
  }

  delete(key: string): void {
    const item = this.#items.get(key);
    if (!item) return;
    this.#items.delete(key);
    this.#count(-item.encoded.length - OVERHEAD_BYTES);
  }

  dropOldest(): void {
    const [oldest = ''] = this.#items.keys();
    this.delete(oldest);
  }

  clear(): void {
    this.#items.clear();
    this.#count(-this.bytes);
  }

  #count(bytes: number): void {
    this.bytes += bytes;
    this.budget.used += bytes;
    if (this.#items.size > 0) this.budget.caches.add(this);
    else this.budget.caches.delete(this);
  }
}
