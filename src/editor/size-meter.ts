import { execa } from 'execa';
import { stampOf } from '../agents/store/files.ts';
import type { AnalyzeReport, EditorFailure } from '../protocol/editor-reports.ts';
import { Refusal } from '../protocol/refusal.ts';
import type { TranscriptSizeResponse } from '../protocol/responses.ts';
import { lastingNode } from '../state/launcher.ts';
import { Queue } from '../util/queue.ts';
import { RecentMap } from '../util/recent-map.ts';

const MAX_REMEMBERED = 100;
const TIMEOUT_MS = 120_000;

interface Measurement {
  /** The file's state when the measuring began; undefined while it waits its turn. */
  stamp?: string;
  size: Promise<TranscriptSizeResponse>;
}

/** Measures transcripts for the daemon, one at a time and in a child, since that takes the whole file in memory. */
export class SizeMeter {
  readonly #measurements = new RecentMap<string, Measurement>(MAX_REMEMBERED);
  readonly #stopping = new AbortController();
  readonly #queue = new Queue();

  constructor(private readonly cliBundle: string) {}

  measure(file: string): Promise<TranscriptSizeResponse> {
    const known = this.#measurements.get(file);
    if (known && (known.stamp === undefined || known.stamp === stampOf(file))) return known.size;

    const measurement: Measurement = {
      size: this.#queue.run(() => {
        measurement.stamp = stampOf(file);
        return this.#analyze(file);
      }),
    };
    this.#measurements.set(file, measurement);
    return measurement.size;
  }

  stop(): void {
    this.#stopping.abort();
  }

  async #analyze(file: string): Promise<TranscriptSizeResponse> {
    const { stdout, failed } = await execa(
      'nice',
      [lastingNode(), this.cliBundle, 'transcript', 'analyze', file, '--json'],
      {
        stdin: 'ignore',
        timeout: TIMEOUT_MS,
        cancelSignal: this.#stopping.signal,
        reject: false,
      },
    );
    if (!failed) {
      const { bytes, context_tokens, saving }: AnalyzeReport = JSON.parse(stdout);
      return { bytes, context_tokens, saving };
    }
    if (stdout) {
      const { error }: EditorFailure = JSON.parse(stdout);
      throw new Refusal(error.code === 'not_found' ? 404 : 409, error.code, error.message);
    }
    // The child was killed, which says nothing about the file, so the next request tries again.
    this.#measurements.delete(file);
    throw new Refusal(503, 'unavailable', 'The transcript could not be measured.');
  }
}
