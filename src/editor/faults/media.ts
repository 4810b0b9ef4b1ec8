import { sum } from '../model/collections.ts';
import { ATTACHED, type Medium, mediaOf } from '../model/media.ts';
import { labelOf } from '../model/parts.ts';
import type { ParsedTranscript } from '../model/transcript.ts';
import { replaceImages } from '../operations/images.ts';
import { setValue } from '../plan/edits.ts';
import { type Diagnosis, replaceWithNote } from './check.ts';

const MIB = 1024 * 1024;
const MAX_IMAGE_BASE64 = 5 * MIB;
const MAX_REQUEST = 32 * MIB;
const MAX_SIDE = 8000;
/** With more images than this in a request, each must be smaller. */
const MANY_IMAGES = 20;
const MAX_SIDE_OF_MANY = 2000;
/** Images, and pages of PDF, in one request. Models with a larger context take more. */
const MAX_COUNT = { standard: 100, large: 600 };
const STANDARD_CONTEXT = 200_000;
/** A conversation that is mended just to a limit would fail again at its next image. */
const SHARE_KEPT = 0.75;

export function oversizedImages({ entries }: ParsedTranscript): Diagnosis[] {
  return entries.flatMap((entry): Diagnosis | [] => {
    const oversized = mediaOf(entry).filter(
      ({ kind, base64Length }) => kind === 'image' && base64Length > MAX_IMAGE_BASE64,
    );
    const [first] = oversized;
    if (!first) return [];
    if (first.path === ATTACHED) return drop(first, 'oversized_image', 'an image of over 5 MiB');
    return {
      kind: 'oversized_image',
      line: entry.line,
      message: 'An image is over 5 MiB, which the API rejects.',
      fix: 'Replace it with one transparent pixel.',
      edits: replaceImages(
        entry,
        oversized.map(({ path }) => ({ path: [...path, 'source'] })),
      ),
    };
  });
}

export function mislabelledMedia({ entries }: ParsedTranscript): Diagnosis[] {
  return entries.flatMap(mediaOf).flatMap((medium): Diagnosis | [] => {
    const { entry, path, label } = medium;
    const actual = medium.kind === 'image' ? medium.header?.mediaType : medium.header && 'application/pdf';
    if (!actual || label === actual) return [];
    return {
      kind: 'media_type_mismatch',
      line: entry.line,
      message: `${nameOf(medium)} is ${actual} but is labelled otherwise.`,
      fix: 'Correct the label.',
      edits: [setValue(entry, [...path, ...(path === ATTACHED ? ['file', 'type'] : ['source', 'media_type'])], actual)],
    };
  });
}

export function unreadableMedia({ sent }: ParsedTranscript): Diagnosis[] {
  return sent.flatMap(mediaOf).flatMap((medium) => {
    const flaw = flawOf(medium);
    return flaw ? drop(medium, medium.kind === 'image' ? 'unreadable_image' : 'unreadable_pdf', flaw) : [];
  });
}

export function imageDimensions({ sent }: ParsedTranscript): Diagnosis[] {
  const images = sent.flatMap(mediaOf).filter((medium) => medium.kind === 'image');
  const over = (limit: number) =>
    images.filter(({ header }) => header && Math.max(header.width, header.height) > limit);
  const dropAll = (unwanted: typeof images, limit: string) =>
    unwanted.map((image) =>
      drop(image, 'image_dimensions', `an image of ${image.header?.width}×${image.header?.height} px, over ${limit}`),
    );

  const huge = over(MAX_SIDE);
  if (huge.length > 0 || images.length <= MANY_IMAGES) return dropAll(huge, `${MAX_SIDE} px a side`);
  const oldest = over(MAX_SIDE_OF_MANY).slice(0, images.length - MANY_IMAGES * SHARE_KEPT);
  return dropAll(oldest, `${MAX_SIDE_OF_MANY} px a side among more than ${MANY_IMAGES} images`);
}

export function tooManyImages({ sent }: ParsedTranscript): Diagnosis[] {
  const limit = countLimit(sent);
  const images = sent.flatMap(mediaOf).filter(({ kind }) => kind === 'image');
  return oldestOver(limit, images, () => 1).map((image) =>
    drop(image, 'too_many_images', `one of more than ${limit} images`),
  );
}

export function tooManyPages({ sent }: ParsedTranscript): Diagnosis[] {
  const limit = countLimit(sent);
  const pagesOf = (medium: Medium) => (medium.kind === 'PDF' ? (medium.header?.pages ?? 0) : 0);
  const pdfs = sent.flatMap(mediaOf).filter((medium) => pagesOf(medium) > 0);
  return oldestOver(limit, pdfs, pagesOf).map((pdf) =>
    drop(pdf, 'too_many_pages', `a PDF of ${pagesOf(pdf)} pages, where ${limit} are allowed in all`),
  );
}

export function oversizedRequest({ sent }: ParsedTranscript): Diagnosis[] {
  return oldestOver(MAX_REQUEST, sent.flatMap(mediaOf), ({ base64Length }) => base64Length).map((medium) =>
    drop(medium, 'request_too_large', `one of the images and PDFs that together pass ${MAX_REQUEST / MIB} MiB`),
  );
}

export function drop(medium: Medium, kind: Diagnosis['kind'], what: string): Diagnosis {
  return {
    kind,
    line: medium.entry.line,
    message: `${nameOf(medium)} is ${what}.`,
    fix: 'Replace it with a note.',
    edits: [replaceWithNote(medium, what)],
  };
}

function nameOf(medium: Medium): string {
  return medium.path === ATTACHED ? 'The attached file' : labelOf(medium);
}

function flawOf(medium: Medium): string | undefined {
  if (medium.kind === 'PDF') {
    if (!medium.header) return 'a document that is not a whole PDF';
    return medium.header.isEncrypted ? 'an encrypted PDF' : undefined;
  }
  if (!medium.header) return 'an image that is no PNG, JPEG, GIF or WebP';
  return medium.header.isDamaged ? 'an image that is damaged or cut short' : undefined;
}

/** The transcript does not give the size of the model's context, but a reply may have used more than the standard. */
function countLimit(sent: ParsedTranscript['sent']): number {
  return sent.some(({ usage }) => usage > STANDARD_CONTEXT) ? MAX_COUNT.large : MAX_COUNT.standard;
}

/** What must go to get under a limit: whatever passes it alone, or else the oldest. */
function oldestOver(limit: number, media: Medium[], measure: (medium: Medium) => number): Medium[] {
  let total = sum(media, measure);
  if (total <= limit) return [];
  const alone = media.filter((medium) => measure(medium) > limit);
  if (alone.length > 0) return alone;
  return media.slice(0, -1).filter((medium) => {
    const isOver = total > limit * SHARE_KEPT;
    total -= measure(medium);
    return isOver;
  });
}
