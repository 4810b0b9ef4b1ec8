const NOT_ASCII = /[^\0-\x7f]/;

/**
 * One form for all the ways to write a text in any letter case: `Straße` and `STRASSE`, `İ` and `i`, an accent that is
 * part of its letter or follows it. The archive's index holds this form, so to change it takes a migration.
 */
export function fold(text: string): string {
  if (!NOT_ASCII.test(text)) return text.toUpperCase();
  return text.toLowerCase().toUpperCase().replaceAll('I\u0307', 'I').normalize();
}

/** Where a folded needle is in a text. Folding changes lengths, so its own offsets would not do. */
export function foldedRange(text: string, needle: string): [start: number, end: number] | null {
  const start = fold(text).indexOf(needle);
  if (start === -1) return null;
  if (!NOT_ASCII.test(text)) return [start, start + needle.length];

  const range: [number, number] = [0, text.length];
  let offset = 0;
  for (const { 0: letter, index } of text.matchAll(/.[\p{M}\u1160-\u11ff]*/gsu)) {
    if (offset <= start) range[0] = index;
    offset += fold(letter).length;
    if (offset >= start + needle.length) return [range[0], index + letter.length];
  }
  return range;
}
