import { bareId } from '../../src/client/api.ts';
import type { Sought } from '../../src/client/target.ts';

export const TABS = { feed: 'Feed', screen: 'Screen', prompts: 'Prompts', conversations: 'Conversations' };

export type RouteTab = keyof typeof TABS;
export type PaneRoute = { view: 'pane'; paneId: string; tab: RouteTab; event: string; sought?: Sought };
type Route = { view: 'overview' } | { view: 'search'; query: string } | PaneRoute;

export const OVERVIEW_LINK = '#/';

/** Routes live in the fragment, so that they work under any path prefix and never reach a tunnel's logs. */
export function parseRoute(hash: string): Route {
  const [path = '', search] = hash.split(/\?(.*)/s);
  const parameters = new URLSearchParams(search);
  if (path === '#/search') return { view: 'search', query: parameters.get('q') ?? '' };
  const [, id, tab = ''] = /^#\/pane\/(\d+)(?:\/(\w+))?$/.exec(path) ?? [];
  if (!id) return { view: 'overview' };
  const match = parameters.get('match');
  return {
    view: 'pane',
    paneId: `%${id}`,
    tab: Object.hasOwn(TABS, tab) ? (tab as RouteTab) : 'feed',
    event: parameters.get('event') ?? '',
    sought: match ? { match, near: parameters.get('near') ?? '' } : undefined,
  };
}

export function paneLink(paneId: string, tab: RouteTab = 'feed'): string {
  return `#/pane/${bareId(paneId)}${tab === 'feed' ? '' : `/${tab}`}`;
}

export function eventLink(paneId: string, event?: string, sought?: Sought): string {
  return event ? `${paneLink(paneId)}?${new URLSearchParams({ event, ...sought })}` : paneLink(paneId);
}

export function searchLink(q = ''): string {
  return q ? `#/search?${new URLSearchParams({ q })}` : '#/search';
}
