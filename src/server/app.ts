import { Hono, type MiddlewareHandler } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { Refusal, type RefusalDetails } from '../protocol/refusal.ts';
import type { ErrorResponse } from '../protocol/responses.ts';
import type { Access } from './access.ts';
import { pageRoutes } from './page.ts';

const MAX_BODY_BYTES = 1024 * 1024;

const OWN_ORIGIN = ['script', 'style', 'img', 'connect', 'manifest', 'worker'].map((kind) => `${kind}-src 'self'`);
const SECURITY_HEADERS = {
  'content-security-policy': [
    "default-src 'none'",
    ...OWN_ORIGIN,
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
  ].join('; '),
  'cross-origin-resource-policy': 'same-origin',
  'referrer-policy': 'no-referrer',
  'x-content-type-options': 'nosniff',
};

interface AppParts {
  access: Access;
  /** Mounted under /api, behind the token. */
  routes: Hono[];
  pageFolder: string;
  onError(error: unknown): void;
}

export function createApp({ access, routes, pageFolder, onError }: AppParts): Hono {
  const app = new Hono();
  app.use(setHeaders(SECURITY_HEADERS));
  app.use('/api/*', setHeaders({ 'cache-control': 'no-store' }));
  app.post('/api/pair', limitBody, (context) => access.pair(context));
  app.use('/api/*', access.guard);
  app.post('/api/*', limitBody);
  for (const group of routes) app.route('/api', group);
  app.route('/', pageRoutes(pageFolder));

  app.notFound((context) =>
    context.json(errorBody('not_found', `There is no such route for ${context.req.method}.`), 404),
  );
  app.onError((error, context) => {
    if (error instanceof Refusal)
      return context.json(errorBody(error.code, error.message, error.details), error.status);
    onError(error);
    return context.json(errorBody('internal', 'panelog failed. "panelog doctor" says where its log is.'), 500);
  });
  return app;
}

const limitBody = bodyLimit({
  maxSize: MAX_BODY_BYTES,
  onError: (context) => {
    // The rest of the body is not read, so the connection cannot be used again.
    context.header('connection', 'close');
    throw new Refusal(413, 'body_too_large', `The body is over the limit of ${MAX_BODY_BYTES} bytes.`);
  },
});

function setHeaders(headers: Record<string, string>): MiddlewareHandler {
  return (context, next) => {
    for (const [name, value] of Object.entries(headers)) context.header(name, value);
    return next();
  };
}

function errorBody(code: string, message: string, details?: RefusalDetails): ErrorResponse {
  return { error: { code, message, ...details } };
}
