import type { OutputUpdate } from '../log/output-update.ts';
import { redactBelow } from '../log/redact-event.ts';
import { REDACTED, redact, redactDeep } from '../text/redact.ts';
import { plainText } from '../text/text.ts';
import { RecentMap } from '../util/recent-map.ts';
import { endsOf, MAX_BODY_BYTES } from './bodies.ts';
import type { EventChange } from './changes.ts';

/** A running command's output is set down for good in pieces of at least this many characters. */
const PIECE = 32 * 1024;
/** What follows a piece must be this long, to show whether a secret runs across the cut. */
const LOOKAHEAD = 8 * 1024;
const MAX_RUNNING = 500;
const MAX_SECRET_LINES = 2000;
const MIN_SECRET_LINE = 8;

/** A change with no secret left in it. Its body goes after the pieces that the event has. */
export interface RedactedChange extends Omit<EventChange, 'output' | 'secretPrompt'> {
  /** Whether the body, with `piece` before it, takes the place of all that the event had. */
  isWhole: boolean;
  piece?: string;
  isCut: boolean;
}

/** Redacts whole values, though a command's output arrives bit by bit and other events quote parts of it. */
export class Redactor {
  /** For each running command, its settled lines that are not in a piece yet. */
  readonly #unsealed = new RecentMap<string, string>(MAX_RUNNING);
  /** Lines that only their neighbours show to be secret, such as the middle of a private key. */
  readonly #secretLines = new RecentMap<string, true>(MAX_SECRET_LINES);

  clean({ output, secretPrompt, ...change }: EventChange): RedactedChange {
    const { body: whole, ...event } = change.event;
    const { piece, rest } = output ? this.#take(event.ref, output, change.isGrowing) : { piece: '', rest: whole };
    if (!change.isGrowing) this.#unsealed.delete(event.ref);
    // A cut can part a secret from its beginning or its end, which `redact` allows for only at the ends of a text.
    const ends = rest === undefined ? undefined : endsOf(plainText(rest).trimEnd());
    const cleaned = (text: string): string => this.#text(secretPrompt ? redactBelow(secretPrompt, text) : text);
    const cleanPiece = piece && cleaned(piece);
    const body = ends?.map(cleaned).join('\n');

    const preview = event.meta?.preview && this.#text(event.meta.preview);
    const meta = event.meta && { ...event.meta, preview };
    return {
      ...change,
      origin: redactDeep(change.origin),
      event: { ...redactDeep({ ...event, meta }), id: event.id, text: cleaned(plainText(event.text)), body },
      isWhole: output?.isFirst ?? whole !== undefined,
      // A secret that has no end yet takes the last newline with it.
      piece: cleanPiece && !cleanPiece.endsWith('\n') ? `${cleanPiece}\n` : cleanPiece,
      isCut: (ends?.length ?? 0) > 1,
    };
  }

  #take(ref: string, { isFirst, settled, open }: OutputUpdate, isGrowing = false): { piece: string; rest: string } {
    const unsealed = (isFirst ? '' : (this.#unsealed.get(ref) ?? '')) + plainText(settled);
    const cut = isGrowing ? safeCut(unsealed) : 0;
    this.#unsealed.set(ref, unsealed.slice(cut));
    return { piece: unsealed.slice(0, cut), rest: unsealed.slice(cut) + open };
  }

  #text(raw: string): string {
    const redacted = redact(raw);
    if (redacted !== raw) this.#noteSecretLines(raw, redacted);
    if (this.#secretLines.size === 0) return redacted;
    return redacted.replace(/^.+$/gm, (line) => (this.#secretLines.has(line) ? REDACTED : line));
  }

  #noteSecretLines(raw: string, redacted: string): void {
    const kept = new Set(redacted.split('\n'));
    for (const line of raw.split('\n')) {
      const isWord = line.length >= MIN_SECRET_LINE && !/\s/.test(line.trim());
      if (isWord && !kept.has(line) && redact(line) === line) this.#secretLines.set(structuredClone(line), true);
    }
  }
}

/** The start of a line that no secret runs across, or 0 while it is too soon to cut. */
function safeCut(text: string): number {
  if (text.length < PIECE + LOOKAHEAD) return 0;
  const cut = text.lastIndexOf('\n', text.length - LOOKAHEAD) + 1;
  const isSafe = redact(text.slice(0, cut)) + redact(text.slice(cut)) === redact(text);
  return isSafe || text.length > MAX_BODY_BYTES / 8 ? cut : 0;
}
