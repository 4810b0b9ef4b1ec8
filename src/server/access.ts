import { timingSafeEqual } from 'node:crypto';
import type { Context, MiddlewareHandler } from 'hono';
import { getCookie } from 'hono/cookie';
import { Refusal } from '../protocol/refusal.ts';
import { sha256 } from '../state/sha256.ts';

const COOKIE_SECONDS = 400 * 86_400;

/** Who may use the API: whoever has the token, or the cookie that it was traded for. */
export class Access {
  #revocation = new AbortController();

  constructor(
    private token: string,
    /** Cookies ignore ports, so each tmux socket needs a name of its own. */
    private readonly cookieName: string,
  ) {}

  /** Aborts when the token changes: what was opened with the old one must then end. */
  get revoked(): AbortSignal {
    return this.#revocation.signal;
  }

  setToken(token: string): void {
    if (token === this.token) return;
    this.token = token;
    this.#revocation.abort();
    this.#revocation = new AbortController();
  }

  readonly guard: MiddlewareHandler = (context, next) => {
    if (isEqual(bearerOf(context), this.token)) return next();
    if (!isEqual(getCookie(context, this.cookieName), this.#cookie)) throw unauthorized();
    // Another site cannot set this header without CORS, which is never granted. Host and Origin do not survive proxies.
    if (!['GET', 'HEAD'].includes(context.req.method) && context.req.header('x-panelog') === undefined) {
      throw new Refusal(
        403,
        'missing_header',
        'A request that uses the cookie to change something needs an X-Panelog header.',
      );
    }
    return next();
  };

  async pair(context: Context): Promise<Response> {
    const offered = bearerOf(context) ?? (await context.req.json().catch(() => null))?.token;
    if (!isEqual(offered, this.token)) throw unauthorized();

    const isSecure = /^https/.test(context.req.header('origin') ?? context.req.header('x-forwarded-proto') ?? '');
    // With no Path, the browser scopes the cookie to the API's own folder, under whatever prefix a proxy adds.
    const attributes = [`Max-Age=${COOKIE_SECONDS}`, 'HttpOnly', 'SameSite=Strict', ...(isSecure ? ['Secure'] : [])];
    context.header('set-cookie', [`${this.cookieName}=${this.#cookie}`, ...attributes].join('; '));
    return context.json({ paired: true });
  }

  get #cookie(): string {
    return sha256(`cookie ${this.token}`);
  }
}

function bearerOf(context: Context): string | undefined {
  return /^Bearer +(\S+)$/i.exec(context.req.header('authorization') ?? '')?.[1];
}

function isEqual(offered: unknown, secret: string): boolean {
  if (typeof offered !== 'string') return false;
  // Hashes have one length, which the comparison requires.
  return timingSafeEqual(Buffer.from(sha256(offered.trim())), Buffer.from(sha256(secret)));
}

function unauthorized(): Refusal {
  return new Refusal(401, 'unauthorized', 'The token is missing or wrong. "panelog pair" shows the link that has it.');
}
