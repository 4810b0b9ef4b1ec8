import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { brotliCompressSync, constants, gzipSync } from 'node:zlib';
import { Hono } from 'hono';
import { getMimeType } from 'hono/utils/mime';
import { hashText } from '../text/text.ts';

/** The best first. Brotli's two highest qualities take ten times as long. */
const ENCODERS = {
  br: (plain: Buffer) => brotliCompressSync(plain, { params: { [constants.BROTLI_PARAM_QUALITY]: 9 } }),
  gzip: (plain: Buffer) => gzipSync(plain),
};

/** Serves the built page. The files are read once, so a rebuild cannot pair a new page with an old daemon. */
export function pageRoutes(folder: string): Hono {
  const routes = new Hono();
  for (const entry of readdirSync(folder, { recursive: true, withFileTypes: true })) {
    if (!entry.isFile()) continue;
    const path = join(entry.parentPath, entry.name);
    const plain = readFileSync(path);
    const compressed: Record<string, Buffer<ArrayBuffer>> = {};
    const etag = `W/"${hashText(plain.toString('latin1'))}"`;
    const headers = {
      etag,
      vary: 'Accept-Encoding',
      'cache-control': 'no-cache',
      'content-type': getMimeType(path) ?? 'text/plain',
    };

    routes.get(`/${relative(folder, path).replace(/^index\.html$/, '')}`, ({ req, body }) => {
      if (req.header('if-none-match') === etag) return body(null, 304, headers);
      const [encoding, encode] =
        Object.entries(ENCODERS).find(([name]) => req.header('accept-encoding')?.includes(name)) ?? [];
      if (!encoding || !encode) return body(plain, 200, headers);
      compressed[encoding] ??= encode(plain);
      return body(compressed[encoding], 200, { ...headers, 'content-encoding': encoding });
    });
  }
  return routes;
}
