import type * as History from '../protocol/history.ts';
import type * as Json from '../protocol/responses.ts';
import type { AgentName, EventWithBody } from '../protocol/types.ts';
import { type FetchResponse, type HttpCall, type HttpOptions, request, requestJson } from './http.ts';

type StreamQuery = { cursor?: string; pane?: string };
type SearchQuery = { q: string; pane?: string; limit?: number; depth?: 'log' };

/** One method for each route. A failure is an `ApiError` whose message is fit to show. */
export class Api {
  constructor(private readonly options: HttpOptions) {}

  /** Trades the token for the browser's cookie. */
  pair(token: string): Promise<unknown> {
    return this.#call('pair', { body: { token } });
  }

  state(signal?: AbortSignal): Promise<Json.StateResponse> {
    return this.#call('state', { signal });
  }

  stream(method: 'GET' | 'POST', query: StreamQuery, signal: AbortSignal): Promise<FetchResponse> {
    const body = method === 'POST' ? {} : undefined;
    return request(this.options, 'stream', { query: this.#reading(query), signal, body });
  }

  poll(query: StreamQuery, signal: AbortSignal): Promise<Json.PollResponse> {
    return this.#call('poll', { query: this.#reading(query), signal });
  }

  digest(): Promise<Json.DigestResponse> {
    return this.#call('digest');
  }

  search(query: SearchQuery, signal?: AbortSignal): Promise<Json.SearchResponse> {
    return this.#call('search', { query, signal });
  }

  history(query: History.HistoryQuery, signal?: AbortSignal): Promise<History.HistoryResponse> {
    return this.#call('history', { query: { ...query, failed: query.failed ? 1 : undefined }, signal });
  }

  flushHistory(): Promise<{ written: boolean }> {
    return this.#call('history/flush', { body: {} });
  }

  historyEvent(ref: string, signal?: AbortSignal): Promise<History.HistoryEventWithBody> {
    return this.#call(`history/${encodeURIComponent(ref)}`, { signal });
  }

  /** Against another event, or else the previous run of the same command in the same directory. */
  historyDiff(ref: string, against?: string): Promise<History.DiffResponse> {
    return this.#call(`history/${encodeURIComponent(ref)}/diff`, { query: { against } });
  }

  projects(): Promise<History.ProjectsResponse> {
    return this.#call('history/projects');
  }

  events(pane: string): Promise<Json.EventsResponse> {
    return this.#call(panePath(pane, 'events'));
  }

  /** The state, once the panes have been listed afresh. */
  refresh(signal?: AbortSignal): Promise<Omit<Json.StateResponse, 'agents'>> {
    return this.#call('refresh', { body: {}, signal });
  }

  refreshPane(pane: string, signal?: AbortSignal, { isTypedAhead = false } = {}): Promise<Json.RefreshResponse> {
    return this.#call(panePath(pane, 'refresh'), {
      body: {},
      query: { typed_ahead: isTypedAhead ? 1 : undefined },
      signal,
    });
  }

  unlogged(pane: string): Promise<Json.UnloggedResponse> {
    return this.#call(panePath(pane, 'unlogged'));
  }

  event(pane: string, id: string): Promise<EventWithBody> {
    return this.#call(panePath(pane, 'events', id));
  }

  earlier(pane: string, before: string, limit?: number): Promise<Json.EarlierResponse> {
    return this.#call(panePath(pane, 'earlier'), { query: { before, limit } });
  }

  scrollback(pane: string, before?: string, lines?: number): Promise<Json.ScrollbackResponse> {
    return this.#call(panePath(pane, 'scrollback'), { query: { before, lines } });
  }

  snapshots(pane: string): Promise<Json.SnapshotSummary[]> {
    return this.#call(panePath(pane, 'snapshots'));
  }

  snapshot(pane: string, id = 'live'): Promise<Json.Snapshot> {
    return this.#call(panePath(pane, 'snapshots', id));
  }

  seen(pane: string, seq: number, log_id: string, unread_from?: string): Promise<unknown> {
    return this.#call(panePath(pane, 'seen'), { body: { seq, log_id, unread_from } });
  }

  summary(pane: string, before?: string, after?: number): Promise<Json.SummaryResponse> {
    return this.#call(panePath(pane, 'summary'), { body: { before, after } });
  }

  prompts(pane: string): Promise<Json.PromptSummary[]> {
    return this.#call(panePath(pane, 'prompts'));
  }

  prompt(pane: string, id: string): Promise<Json.StoredPrompt> {
    return this.#call(panePath(pane, 'prompts', id));
  }

  conversations(pane: string): Promise<Json.Conversation[]> {
    return this.#call(panePath(pane, 'conversations'));
  }

  resume(pane: string, agent: AgentName, id: string, request_id?: string): Promise<Json.ResumeResponse> {
    return this.#call(panePath(pane, 'resume'), { body: { agent, id, request_id } });
  }

  transcriptSize(pane: string): Promise<Json.TranscriptSizeResponse> {
    return this.#call(panePath(pane, 'transcript'));
  }

  consent(pane: string): Promise<Json.ConsentResponse> {
    return this.#call(panePath(pane, 'consent'));
  }

  send(pane: string, body: Json.SendRequest, signal?: AbortSignal): Promise<Json.SendResponse> {
    return this.#call(panePath(pane, 'send'), { body, signal });
  }

  probe(pane: string): Promise<Json.ProbeResponse> {
    return this.#call(panePath(pane, 'probe'), { body: {} });
  }

  pushKey(): Promise<Json.PushKeyResponse> {
    return this.#call('push');
  }

  subscribeToPush(subscription: object): Promise<unknown> {
    return this.#call('push/subscribe', { body: subscription });
  }

  unsubscribeFromPush(endpoint: string): Promise<unknown> {
    return this.#call('push/unsubscribe', { body: { endpoint } });
  }

  #reading(query: StreamQuery): HttpCall['query'] {
    return { ...query, background: this.options.isBackground ? 1 : undefined };
  }

  #call<Result>(path: string, call?: HttpCall): Promise<Result> {
    return requestJson(this.options, path, call);
  }
}

/** A pane id as addresses have it: proxies disagree about an escaped `%`. */
export function bareId(pane: string): string {
  return pane.replace(/^%/, '');
}

function panePath(pane: string, ...rest: string[]): string {
  return ['panes', bareId(pane), ...rest].map(encodeURIComponent).join('/');
}
