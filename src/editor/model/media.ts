import { asObject } from './content.ts';
import { type FileEntry, parseLine, valueAt } from './entry.ts';
import { type ImageHeader, readImageHeader } from './image-header.ts';
import type { JsonPath } from './json-splicer.ts';
import { type Part, readParts } from './parts.ts';
import { type PdfHeader, readPdfHeader } from './pdf-header.ts';

/** An image or a PDF that is held in the transcript. It has no header when its data is not what it should be. */
export type Medium = { entry: FileEntry; path: JsonPath; label: unknown; base64Length: number } & (
  | { kind: 'image'; header: ImageHeader | undefined }
  | { kind: 'PDF'; header: PdfHeader | undefined }
);

/** Where an entry holds a file that was named with `@`. Claude Code makes a block of it for each request. */
export const ATTACHED: JsonPath = ['attachment', 'content'];

const NOT_BASE64 = /[^A-Za-z0-9+/=\r\n]/;

const known = new WeakMap<FileEntry, Medium[]>();

export function mediaOf(entry: FileEntry): Medium[] {
  if (!entry.bytes.includes('"base64"')) return [];
  const media = known.get(entry) ?? [...readParts(entry), ...attachedFile(entry)].flatMap(readMedium);
  known.set(entry, media);
  return media;
}

function attachedFile(entry: FileEntry): Pick<Part, 'entry' | 'path' | 'block'>[] {
  const { type, file } = entry.type === 'attachment' ? asObject(valueAt(parseLine(entry.bytes), ATTACHED)) : {};
  const { base64: data, type: media_type } = asObject(file);
  const block =
    type === 'pdf'
      ? { type: 'document', source: { type: 'base64', data, media_type: 'application/pdf' } }
      : { type, source: { type: 'base64', data, media_type } };
  // A file that was only described to the model is stored with no data.
  return data ? [{ entry, path: ATTACHED, block }] : [];
}

function readMedium({ entry, path, block }: Pick<Part, 'entry' | 'path' | 'block'>): Medium | [] {
  const { type, data, media_type } = asObject(block.source);
  if (type !== 'base64' || (block.type !== 'image' && block.type !== 'document')) return [];
  const base64 = typeof data === 'string' ? data : '';
  const bytes = Buffer.from(NOT_BASE64.test(base64) ? '' : base64, 'base64');
  const common = { entry, path, label: media_type, base64Length: base64.length };
  return block.type === 'image'
    ? { ...common, kind: 'image', header: readImageHeader(bytes) }
    : { ...common, kind: 'PDF', header: readPdfHeader(bytes) };
}
