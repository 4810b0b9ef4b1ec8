import type { Image } from '../model/content.ts';
import { type FileEntry, imagesOf, parseLine, valueAt } from '../model/entry.ts';
import { type Edit, setValue } from '../plan/edits.ts';
import type { Finding, Operation } from './operation.ts';

/** One transparent pixel. */
const PLACEHOLDER = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAAC0lEQVR4nGNgAAIAAAUAAXpeqz8AAAAASUVORK5CYII=';
/** Where Claude Code keeps a second copy of an image that it read. */
const COPY = ['toolUseResult', 'file'];

export const images: Operation = {
  unit: 'images',
  cost: 'Every image, pasted ones too, becomes one transparent pixel.',
  live: 'aggressive',
  find: ({ entries }, protection) =>
    entries
      .filter((entry) => imagesOf(entry).length > 0)
      .flatMap((entry): Finding | [] => {
        const large = imagesOf(entry).filter(({ base64Length }) => base64Length > PLACEHOLDER.length);
        if (large.length === 0 || !protection.mayReword(entry)) return [];
        return { count: large.length, edits: replaceImages(entry, large) };
      }),
};

export function replaceImages(entry: FileEntry, unwanted: Pick<Image, 'path'>[]): Edit[] {
  const json = parseLine(entry.bytes);
  const places = unwanted.map(({ path }) => ({ data: [...path, 'data'], type: [...path, 'media_type'] }));
  const copy = valueAt(json, [...COPY, 'base64']);
  if (places.some(({ data }) => valueAt(json, data) === copy)) {
    places.push({ data: [...COPY, 'base64'], type: [...COPY, 'type'] });
  }
  return places.flatMap(({ data, type }) => [
    setValue(entry, data, PLACEHOLDER),
    ...(valueAt(json, type) === undefined ? [] : [setValue(entry, type, 'image/png')]),
  ]);
}
