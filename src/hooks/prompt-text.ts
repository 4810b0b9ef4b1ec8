import { redact } from '../text/redact.ts';
import { typedText } from '../text/typed-text.ts';

const MAX_PROMPT_BYTES = 64 * 1024;
const MAX_PREVIEW_BYTES = 512;
const CUT_MARKER = '…[truncated]';

/** Sticky, so that it stops at the first thing that is not such a block. */
const LEADING_SYNTHETIC_BLOCKS = /\s*<(task-notification|agent-message)[\s>].*?<\/\1>/gsy;
/** Claude Code wraps a long paste in these. */
const PASTE_TAG = /<pasted_content id="\w{1,32}">\n?|\n?<\/pasted_content id="\w{1,32}">/g;
const INVISIBLE = /(?!\p{White_Space})[\p{Cc}\p{Cf}]/gu;

/** Whether a person wrote it: agents also send themselves turns that consist of tagged blocks alone. */
export function isRealPrompt(text: string): boolean {
  return /\S/.test(text.replace(LEADING_SYNTHETIC_BLOCKS, ''));
}

/** A message without the context around it. One that has none keeps even its white space. */
export function withoutContext(message: string): string {
  const typed = typedText(message);
  return typed === message.trim() ? message : typed;
}

/** A prompt as it may go to disk. */
export function storableText(text: string): string {
  // The margin keeps a secret that straddles the cut recognisable.
  const head = text.slice(0, 2 * MAX_PROMPT_BYTES);
  const unwrapped = head.replace(PASTE_TAG, '');
  const typed = unwrapped === head ? head : unwrapped.replace(/^\n+/, '').trimEnd();
  return cutToBytes(redact(typed) + (head === text ? '' : CUT_MARKER), MAX_PROMPT_BYTES, CUT_MARKER);
}

export function previewOf(text: string): string {
  const line = text.replace(INVISIBLE, '').replace(/\p{White_Space}+/gu, ' ');
  return cutToBytes(line.trim(), MAX_PREVIEW_BYTES, '…');
}

/** Cuts between characters to at most `max` bytes of UTF-8, the marker included. */
function cutToBytes(text: string, max: number, marker: string): string {
  if (Buffer.byteLength(text) <= max) return text;
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(max - Buffer.byteLength(marker)));
  return text.slice(0, read) + marker;
}
