export const MAX_EVENT_TEXT = 500;

// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what it removes
const ESCAPE_SEQUENCE = /\x1b(?:\[[0-?]*[ -/]*[@-~]|[\]P^_X][^\x07\x1b]*(?:\x07|\x1b\\)|[ -/]*[0-~])/g;
const CONTROL_OR_BIDI = /(?![\t\n])[\p{Cc}\p{Bidi_Control}]/gu;

/** Leaves nothing that a terminal would obey or that would reorder a line. Tabs and newlines stay. */
export function plainText(text: string): string {
  return text.replace(ESCAPE_SEQUENCE, '').replace(CONTROL_OR_BIDI, '');
}

/** Cuts to at most `max` UTF-16 units, the ellipsis included, without splitting a character. */
export function clip(text: string, max: number): string {
  if (text.length <= max) return text;
  return `${text.slice(0, max - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

export function oneLine(text: string, max = MAX_EVENT_TEXT): string {
  return clip(plainText(text).replace(/\s+/g, ' ').trim(), max);
}

/** A slice of a string keeps the whole of it alive. Copy any slice of a capture or a file that is kept for long. */
export function detached(text: string): string {
  return structuredClone(text);
}

/** A 53-bit hash in hex. It tells texts apart; it does not resist an attacker. */
export function hashText(text: string): string {
  let low = 0x811c9dc5;
  let high = text.length;
  for (let index = 0; index < text.length; index++) {
    low = Math.imul(low ^ text.charCodeAt(index), 0x01000193);
    high = Math.imul(high ^ low, 0x5bd1e995) ^ (high >>> 15);
  }
  return ((high >>> 11) * 2 ** 32 + (low >>> 0)).toString(16);
}

export function randomId(): string {
  return crypto.randomUUID().replaceAll('-', '').slice(0, 12);
}

/** A pattern that matches just this text. */
export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}
