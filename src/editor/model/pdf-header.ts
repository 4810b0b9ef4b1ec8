export interface PdfHeader {
  /** Zero where the page tree is compressed. */
  pages: number;
  isEncrypted: boolean;
}

const ENCRYPTION = /\/Encrypt\s{0,8}(?:\d+ \d+ R|<<)/;
const PAGE_TREE = /\/Type\s{0,8}\/Pages\b/;
const COUNT = /\/Count\s{1,8}(\d{1,9})\b(?! \d+ R)/;

/** Undefined for what is no PDF, or only the start of one. */
export function readPdfHeader(bytes: Buffer): PdfHeader | undefined {
  const text = bytes.toString('latin1');
  if (!text.slice(0, 1024).includes('%PDF-') || !text.includes('%%EOF')) return undefined;
  // The root of the tree counts every page, and has no parent. A later revision replaces an earlier one.
  const root = text.split('endobj').findLast((object) => PAGE_TREE.test(object) && !object.includes('/Parent'));
  return { pages: Number(COUNT.exec(root ?? '')?.[1] ?? 0), isEncrypted: ENCRYPTION.test(text) };
}
