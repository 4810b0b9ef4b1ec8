import { crc32, deflateSync } from 'node:zlib';

const bytesOf = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part, 'latin1')));

function integer(value, size, order = 'BE') {
  const bytes = Buffer.alloc(size);
  bytes[`writeUInt${order}`](value, 0, size);
  return bytes;
}

/** A whole black picture. `padding` bytes of private data make it as large as a test needs. */
export function png(width, height, padding = 0) {
  const chunk = (tag, data) => bytesOf(integer(data.length, 4), tag, data, integer(crc32(bytesOf(tag, data)), 4));
  return bytesOf(
    '\x89PNG\r\n\x1a\n',
    chunk('IHDR', bytesOf(integer(width, 4), integer(height, 4), [1, 0, 0, 0, 0])),
    chunk('paDd', Buffer.alloc(padding)),
    chunk('IDAT', deflateSync(Buffer.alloc((Math.ceil(width / 8) + 1) * height))),
    chunk('IEND', ''),
  );
}

export const segment = (marker, data) => bytesOf([0xff, marker], integer(data.length + 2, 2), data);

/** Only the structure is real, in this and the formats below. */
export function jpeg(width, height, { before = [], frame = 0xc0 } = {}) {
  const size = bytesOf([8], integer(height, 2), integer(width, 2), [1, 1, 0x11, 0]);
  return bytesOf('\xff\xd8', ...before, segment(frame, size), segment(0xda, 'header'), 'scan', '\xff\xd9');
}

export const gif = (width, height) => bytesOf('GIF89a', integer(width, 2, 'LE'), integer(height, 2, 'LE'), '\0\0\0;');

export function webp(width, height, kind = 'VP8 ') {
  const data = {
    'VP8 ': bytesOf('\0\0\0\x9d\x01\x2a', integer(width, 2, 'LE'), integer(height, 2, 'LE')),
    VP8L: bytesOf('\x2f', integer(width - 1 + (height - 1) * 2 ** 14, 4, 'LE'), '\0'),
    VP8X: bytesOf('\0\0\0\0', integer(width - 1, 3, 'LE'), integer(height - 1, 3, 'LE')),
  }[kind];
  return bytesOf('RIFF', integer(data.length + 12, 4, 'LE'), 'WEBP', kind, integer(data.length, 4, 'LE'), data);
}

export const pdf = (pages, trailer = '') =>
  bytesOf(
    `%PDF-1.4\n1 0 obj << /Type /Outlines /Count 999 >> endobj\n2 0 obj << /Count ${pages} /Type /Pages >> endobj\n`,
    `3 0 obj << /Type /Pages /Parent 2 0 R /Count 1 >> endobj\ntrailer << ${trailer} >>\n%%EOF\n`,
  );

const source = (bytes, media_type) => ({ type: 'base64', media_type, data: Buffer.from(bytes).toString('base64') });
export const picture = (bytes, mediaType = 'image/png') => ({ type: 'image', source: source(bytes, mediaType) });
export const attachedPdf = (bytes) => ({ type: 'document', source: source(bytes, 'application/pdf') });
