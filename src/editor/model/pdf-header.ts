import { inflateSync } from 'node:zlib';

export interface PdfHeader {
  /** Zero where the page tree cannot be read. */
  pages: number;
  isEncrypted: boolean;
}

/** How much of a PDF's compressed objects is read. */
const MAX_STREAMS = 256;
const MAX_STREAM_BYTES = 256 * 1024;
const OBJECT_STREAM = /\/Type\s{0,8}\/ObjStm\b/;
const ENCRYPTION = /\/Encrypt\s{0,8}(?:\d+ \d+ R|<<)/;
const PAGE_TREE = /\/Type\s{0,8}\/Pages\b/;
const COUNT = /\/Count\s{1,8}(\d{1,9})\b(?! \d+ R)/;

/** Undefined for what is no PDF, or only the start of one. */
export function readPdfHeader(bytes: Buffer): PdfHeader | undefined {
  const text = bytes.toString('latin1');
  if (!text.slice(0, 1024).includes('%PDF-') || !text.includes('%%EOF')) return undefined;
  let streams = 0;
  const objects = text
    .split('endobj')
    .flatMap((object) => (OBJECT_STREAM.test(object) && streams++ < MAX_STREAMS ? objectsWithin(object) : object));
  // The root of the tree counts every page, and has no parent. A later revision replaces an earlier one.
  const root = objects.findLast((object) => PAGE_TREE.test(object) && !object.includes('/Parent'));
  return { pages: Number(COUNT.exec(root ?? '')?.[1] ?? 0), isEncrypted: ENCRYPTION.test(text) };
}

/** Most PDFs keep their small objects in compressed streams, where nothing marks the end of one. */
function objectsWithin(stream: string): string[] {
  const data = stream.slice(stream.indexOf('\n', stream.indexOf('stream')) + 1);
  try {
    const text = inflateSync(Buffer.from(data, 'latin1'), { maxOutputLength: MAX_STREAM_BYTES }).toString('latin1');
    return text.split(/>>\s*<</).filter((object) => PAGE_TREE.test(object));
  } catch {
    return [];
  }
}
