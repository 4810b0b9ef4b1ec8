import type { RefusalDetails } from '../protocol/refusal.ts';
import type { ErrorResponse } from '../protocol/responses.ts';

const UNREACHABLE = 'unreachable';

/** As much of `fetch` as the client uses, so that a lighter one can stand in. */
export type Fetch = (url: string, init: FetchInit) => Promise<FetchResponse>;

interface FetchInit {
  method: 'GET' | 'POST';
  headers: Record<string, string>;
  body?: string;
  signal?: AbortSignal;
}

export interface FetchResponse {
  status: number;
  text(): Promise<string>;
  body: { getReader(): { read(): Promise<{ done: boolean; value?: Uint8Array }> } } | null;
}

export interface HttpOptions {
  /** The daemon's address, ending with a slash. */
  url: string;
  /** A paired browser has a cookie instead. */
  token?: string;
  fetch?: Fetch;
  /** No person sees what it streams, so it holds back no notification. */
  isBackground?: boolean;
}

export interface HttpCall {
  query?: Record<string, string | number | null | undefined>;
  /** Makes it a POST. */
  body?: object;
  signal?: AbortSignal;
}

/** The status is 0 when no answer came. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    readonly code: string,
    message: string,
    readonly details: RefusalDetails = {},
  ) {
    super(message);
  }

  /** False if the network or a proxy failed, and then the daemon may or may not have had the request. */
  get isFromDaemon(): boolean {
    return this.code !== UNREACHABLE;
  }
}

export function hasStatus(error: unknown, status: number): boolean {
  return error instanceof ApiError && error.status === status;
}

export async function requestJson<Result>(options: HttpOptions, path: string, call: HttpCall = {}): Promise<Result> {
  const response = await request(options, path, call);
  const text = await response.text().catch(throwUnreachable);
  try {
    return JSON.parse(text || 'null');
  } catch {
    throw new ApiError(response.status, UNREACHABLE, 'Something other than panelog answered at this address.');
  }
}

export async function request(options: HttpOptions, path: string, call: HttpCall): Promise<FetchResponse> {
  const send: Fetch = options.fetch ?? fetch;
  const response = await send(`${options.url}api/${path}${queryString(call.query)}`, {
    method: call.body ? 'POST' : 'GET',
    headers: {
      'x-panelog': '1',
      'ngrok-skip-browser-warning': '1',
      ...(options.token && { authorization: `Bearer ${options.token}` }),
      ...(call.body && { 'content-type': 'application/json' }),
    },
    body: call.body && JSON.stringify(call.body),
    signal: call.signal,
  }).catch(throwUnreachable);
  if (response.status >= 300) throw await errorIn(response);
  return response;
}

function queryString(query: HttpCall['query'] = {}): string {
  const parameters = new URLSearchParams();
  for (const [name, value] of Object.entries(query)) {
    if (value !== null && value !== undefined) parameters.set(name, String(value));
  }
  const text = parameters.toString();
  return text && `?${text}`;
}

function throwUnreachable(): never {
  throw new ApiError(0, UNREACHABLE, 'Cannot reach panelog.');
}

async function errorIn(response: FetchResponse): Promise<ApiError> {
  try {
    const { error }: ErrorResponse = JSON.parse(await response.text());
    const { code, message, ...details } = error;
    return new ApiError(response.status, code, message, details);
  } catch {
    return new ApiError(response.status, UNREACHABLE, `Cannot reach panelog (HTTP ${response.status}).`);
  }
}
