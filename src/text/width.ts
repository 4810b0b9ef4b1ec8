import { eastAsianWidth } from 'get-east-asian-width';

// Latin letters, punctuation, arrows, box drawing and a few marks: most of what a terminal shows.
const SIMPLE = /^[ -~\xa0-\u02ff\u2010-\u2027\u2190-\u22ff\u2500-\u25fc✓✗❯]*$/;
// Intl.Segmenter would do this too, but its first use costs a quarter of Node's own start-up.
const CLUSTER = /\p{RI}\p{RI}|.(?:\u200d\p{ExtPict}|[\p{M}\p{Cf}\p{EMod}\u1160-\u11ff])*/gsu;
const INVISIBLE = /^[\p{Mn}\p{Me}\p{Cf}\u1160-\u11ff]/u;
const SHOWN_AS_EMOJI = /^\p{RI}\p{RI}|^\p{Emoji}[\ufe0f\p{EMod}]/u;
const SPACING_MARK = /(?<!^)\p{Mc}/gu;

/** Whether each UTF-16 unit of the text takes one cell. */
export function isSimple(text: string): boolean {
  return SIMPLE.test(text);
}

/** Splits text into what a reader sees as single characters. */
export function clustersOf(text: string): string[] {
  return text.match(CLUSTER) ?? [];
}

function clusterWidth(cluster: string): number {
  const first = cluster.codePointAt(0) ?? 0;
  if (cluster.length === 1 && first < 0x300) return 1;
  if (INVISIBLE.test(cluster)) return 0;
  if (SHOWN_AS_EMOJI.test(cluster)) return 2;
  return eastAsianWidth(first) + (cluster.match(SPACING_MARK)?.length ?? 0);
}

/** How many terminal cells the text takes. */
export function textWidth(text: string): number {
  if (isSimple(text)) return text.length;
  return clustersOf(text).reduce((width, cluster) => width + clusterWidth(cluster), 0);
}

/** The longest start of the text that fits in `width` cells. */
export function takeWidth(text: string, width: number): string {
  if (isSimple(text.slice(0, width + 1))) return text.slice(0, Math.max(0, width));
  let used = 0;
  for (const { 0: cluster, index } of text.matchAll(CLUSTER)) {
    used += clusterWidth(cluster);
    if (used > width) return text.slice(0, index);
  }
  return text;
}
