import { bareId } from '../../src/client/api.ts';
import { EVERYTHING, type HistoryChoice, isDay, KIND_LABELS } from '../../src/client/history-filter.ts';
import type { Sought } from '../../src/client/target.ts';

export const TABS = { feed: 'Feed', screen: 'Screen', prompts: 'Prompts', conversations: 'Conversations' };

export type RouteTab = keyof typeof TABS;
export type PaneRoute = { view: 'pane'; paneId: string; tab: RouteTab; event: string; sought?: Sought };
export type HistoryRoute = { view: 'history'; choice: HistoryChoice };
export type ArchivedRoute = { view: 'archived'; ref: string; sought?: Sought };
type Route = { view: 'overview' } | { view: 'search'; query: string } | PaneRoute | HistoryRoute | ArchivedRoute;

export const OVERVIEW_LINK = '#/';

/** Routes live in the fragment, so that they work under any path prefix and never reach a tunnel's logs. */
export function parseRoute(hash: string): Route {
  const [path = '', search] = hash.split(/\?(.*)/s);
  const parameters = new URLSearchParams(search);
  if (path === '#/search') return { view: 'search', query: parameters.get('q') ?? '' };
  if (path === '#/history') return { view: 'history', choice: choiceIn(parameters) };
  const match = parameters.get('match');
  const sought = match ? { match, near: parameters.get('near') ?? '' } : undefined;
  const [, ref] = /^#\/event\/(\w+)$/.exec(path) ?? [];
  if (ref) return { view: 'archived', ref, sought };
  const [, id, tab = ''] = /^#\/pane\/(\d+)(?:\/(\w+))?$/.exec(path) ?? [];
  if (!id) return { view: 'overview' };
  return {
    view: 'pane',
    paneId: `%${id}`,
    tab: Object.hasOwn(TABS, tab) ? (tab as RouteTab) : 'feed',
    event: parameters.get('event') ?? '',
    sought,
  };
}

export function paneLink(paneId: string, tab: RouteTab = 'feed'): string {
  return `#/pane/${bareId(paneId)}${tab === 'feed' ? '' : `/${tab}`}`;
}

export function eventLink(paneId: string, event?: string, sought?: Sought): string {
  return event ? `${paneLink(paneId)}?${new URLSearchParams({ event, ...sought })}` : paneLink(paneId);
}

/** It works for as long as the event is archived, whatever becomes of its pane. */
export function archivedLink(ref: string, sought?: Sought): string {
  return `#/event/${ref}${sought ? `?${new URLSearchParams({ ...sought })}` : ''}`;
}

export function historyLink({ text, project, day, kind, isFailed } = EVERYTHING): string {
  const given = Object.entries({ q: text, project, day, kind, failed: isFailed ? '1' : '' }).filter(
    ([, value]) => value,
  );
  return given.length > 0 ? `#/history?${new URLSearchParams(given)}` : '#/history';
}

export function searchLink(q = ''): string {
  return q ? `#/search?${new URLSearchParams({ q })}` : '#/search';
}

function choiceIn(parameters: URLSearchParams): HistoryChoice {
  const { q = '', project = '', day = '', kind = '', failed } = Object.fromEntries(parameters);
  const known = { day: isDay(day) ? day : '', kind: Object.hasOwn(KIND_LABELS, kind) ? kind : '' };
  return { text: q, project, ...known, isFailed: failed === '1' };
}
