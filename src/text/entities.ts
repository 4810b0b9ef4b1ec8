import { plainText } from './text.ts';

const COMMON: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'", nbsp: ' ' };
const CODE_OR_ENTITY = /(`+)[^`]*\1|\\&|&(?:(amp|lt|gt|quot|apos|nbsp)|#(\d{1,7}|x[\da-fA-F]{1,6}));/g;
const LAST_CODE_POINT = 0x10ffff;

/** For a glimpse of Markdown, which must not wait for the table of all entities to load. Code stays as it is. */
export function decodeCommonEntities(markdown: string): string {
  return markdown.replace(CODE_OR_ENTITY, (found, _ticks, name?: string, number?: string) => {
    if (name) return COMMON[name] ?? found;
    const code = Number(`0${number}`);
    return code <= LAST_CODE_POINT ? plainText(String.fromCodePoint(code)) : found;
  });
}
