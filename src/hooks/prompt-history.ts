import { rm } from 'node:fs/promises';
import type { PromptSummary, StoredPrompt } from '../protocol/responses.ts';
import { REDACTED } from '../text/redact.ts';
import { appendEntries, inOrder, type PromptEntry, readEntries, replaceEntries } from './prompt-file.ts';
import { PromptMatcher } from './prompt-matcher.ts';
import { isRealPrompt, previewOf, storableText } from './prompt-text.ts';
import type { SeenPrompt } from './types.ts';

const MAX_PROMPTS = 200;

/** One pane's prompts. Anyone may read; only the daemon writes, and its writes must not overlap. */
export class PromptHistory {
  readonly #matcher = new PromptMatcher();

  constructor(private readonly path: string) {}

  /** Newest first. */
  async list(): Promise<PromptSummary[]> {
    return (await this.#newest()).reverse().map(({ id, ts, text }) => ({ id, ts, preview: previewOf(text) }));
  }

  async open(id: string): Promise<StoredPrompt | null> {
    const entry = (await this.#newest()).find((candidate) => candidate.id === id);
    return entry ? { id, ts: entry.ts, text: entry.text, redacted: entry.text.includes(REDACTED) } : null;
  }

  /** Recording the same sighting again changes nothing. */
  async record(sightings: SeenPrompt[]): Promise<void> {
    const real = sightings
      .filter(({ text }) => isRealPrompt(text))
      .map((sighting) => ({ ...sighting, text: storableText(sighting.text) }));
    if (real.length === 0) return;

    const stored = await readEntries(this.path);
    const changes = this.#matcher.changes(stored, real, Date.now());
    if (changes.length === 0) return;

    const all = inOrder([...stored, ...changes]);
    if (all.length > MAX_PROMPTS) await replaceEntries(this.path, all.slice(-MAX_PROMPTS));
    else await appendEntries(this.path, changes);
  }

  async remove(): Promise<void> {
    await rm(this.path, { force: true });
  }

  async #newest(): Promise<PromptEntry[]> {
    return (await readEntries(this.path)).slice(-MAX_PROMPTS);
  }
}
