import { deflateSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { readPdfHeader } from '../../../src/editor/model/pdf-header.ts';
import { pdf } from '../support/media.ts';

const TREE = '1 0 2 40 <</Type/Outlines/Count 999>> <</Type/Pages/Count 120>>\n<</Type/Pages/Parent 2 0 R/Count 6>>';

function compressed(objects) {
  const data = deflateSync(objects).toString('latin1');
  return Buffer.from(`%PDF-1.5\n5 0 obj <</Type/ObjStm>>\nstream\r\n${data}\nendstream\nendobj\n%%EOF`, 'latin1');
}

test.for([
  ['a plain tree', pdf(7), 7],
  ['the latest revision', Buffer.concat([pdf(200), pdf(7)]), 7],
  ['a compressed tree', compressed(TREE), 120],
  ['no stream that is too large', compressed(TREE.padEnd(300_000)), 0],
])('counts the pages of %s', ([_, bytes, pages]) => {
  expect(readPdfHeader(bytes)).toEqual({ pages, isEncrypted: false });
});

test('the start of a PDF is none', () => {
  expect(readPdfHeader(pdf(7).subarray(0, 100))).toBeUndefined();
});
