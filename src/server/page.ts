import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { gzipSync } from 'node:zlib';
import { Hono } from 'hono';
import { getMimeType } from 'hono/utils/mime';
import { hashText } from '../text/text.ts';

/** Serves the built page. The files are read once, so a rebuild cannot pair a new page with an old daemon. */
export function pageRoutes(folder: string): Hono {
  const routes = new Hono();
  for (const entry of readdirSync(folder, { recursive: true, withFileTypes: true })) {
    if (!entry.isFile()) continue;
    const path = join(entry.parentPath, entry.name);
    const plain = readFileSync(path);
    const gzipped = gzipSync(plain);
    const etag = `W/"${hashText(plain.toString('latin1'))}"`;
    const headers = {
      etag,
      vary: 'Accept-Encoding',
      'cache-control': 'no-cache',
      'content-type': getMimeType(path) ?? 'text/plain',
    };

    routes.get(`/${relative(folder, path).replace(/^index\.html$/, '')}`, ({ req, body }) => {
      if (req.header('if-none-match') === etag) return body(null, 304, headers);
      const mayCompress = req.header('accept-encoding')?.includes('gzip');
      return mayCompress ? body(gzipped, 200, { ...headers, 'content-encoding': 'gzip' }) : body(plain, 200, headers);
    });
  }
  return routes;
}
