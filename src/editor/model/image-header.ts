export interface ImageHeader {
  mediaType: string;
  /** Zero where the header does not say. */
  width: number;
  height: number;
  /** It is certainly broken or cut short. The pixels are never decoded, so other damage goes unseen. */
  isDamaged: boolean;
}

type Layout = Omit<ImageHeader, 'mediaType'>;

/** How many chunks or segments are followed. Past that, an image is taken to be whole. */
export const MAX_SEGMENTS = 10_000;
const UNKNOWN: Layout = { width: 0, height: 0, isDamaged: false };
const DAMAGED: Layout = { ...UNKNOWN, isDamaged: true };

const FORMATS = [
  { mediaType: 'image/png', signature: /^\x89PNG/, read: readPng },
  { mediaType: 'image/jpeg', signature: /^\xff\xd8\xff/, read: readJpeg },
  { mediaType: 'image/gif', signature: /^GIF8/, read: readGif },
  { mediaType: 'image/webp', signature: /^RIFF.{4}WEBP/s, read: readWebp },
];

/** Undefined for anything but the four formats that the API takes. */
export function readImageHeader(bytes: Buffer): ImageHeader | undefined {
  const start = bytes.toString('latin1', 0, 12);
  const format = FORMATS.find(({ signature }) => signature.test(start));
  return format && { mediaType: format.mediaType, ...format.read(bytes) };
}

function readPng(bytes: Buffer): Layout {
  if (bytes.length < 24 || tagAt(bytes, 12) !== 'IHDR') return DAMAGED;
  const [width, height] = [bytes.readUInt32BE(16), bytes.readUInt32BE(20)];
  let end = 8;
  for (let count = 0; count < MAX_SEGMENTS && /^(?!IEND)[a-z]{4}$/i.test(tagAt(bytes, end + 4)); count++) {
    end += bytes.readUInt32BE(end) + 12;
  }
  return { width, height, isDamaged: width * height === 0 || end > bytes.length };
}

/** It goes from segment to segment, because a thumbnail inside one has a size of its own. */
function readJpeg(bytes: Buffer): Layout {
  let layout = UNKNOWN;
  let position = 2;
  for (let count = 0; count < MAX_SEGMENTS; count++) {
    if (position + 4 > bytes.length) return { ...layout, isDamaged: true };
    if (bytes[position] !== 0xff) break;
    const marker = bytes.readUInt8(position + 1);
    if (marker === 0xda) return { ...layout, isDamaged: !bytes.includes('ffd9', position, 'hex') };
    if (marker < 0xc0) break;
    if (isFrameMarker(marker) && position + 9 <= bytes.length) {
      layout = { ...layout, height: bytes.readUInt16BE(position + 5), width: bytes.readUInt16BE(position + 7) };
    }
    position += marker === 0xff ? 1 : 2 + bytes.readUInt16BE(position + 2);
  }
  return layout;
}

/** Three markers in the frames' range are tables instead. */
function isFrameMarker(marker: number): boolean {
  return marker <= 0xcf && ![0xc4, 0xc8, 0xcc].includes(marker);
}

function readGif(bytes: Buffer): Layout {
  return bytes.length < 13 ? DAMAGED : { ...UNKNOWN, width: bytes.readUInt16LE(6), height: bytes.readUInt16LE(8) };
}

function readWebp(bytes: Buffer): Layout {
  const kind = tagAt(bytes, 12);
  if (bytes.length < (kind === 'VP8L' ? 25 : 30)) return DAMAGED;
  const isDamaged = bytes.readUInt32LE(4) + 8 > bytes.length;
  switch (kind) {
    case 'VP8 ':
      return { width: bytes.readUInt16LE(26) & 0x3fff, height: bytes.readUInt16LE(28) & 0x3fff, isDamaged };
    case 'VP8L': {
      const bits = bytes.readUInt32LE(21);
      return { width: (bits & 0x3fff) + 1, height: ((bits >>> 14) & 0x3fff) + 1, isDamaged };
    }
    case 'VP8X':
      return { width: bytes.readUIntLE(24, 3) + 1, height: bytes.readUIntLE(27, 3) + 1, isDamaged };
    default:
      return UNKNOWN;
  }
}

function tagAt(bytes: Buffer, position: number): string {
  return bytes.toString('latin1', position, position + 4);
}
