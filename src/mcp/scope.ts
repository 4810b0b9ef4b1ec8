import { realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { Api } from '../client/api.ts';
import { type DaemonAccess, freshView, type PaneWithLog } from '../client/follow-pane.ts';
import type { LogEvent, Pane } from '../protocol/types.ts';
import { attempt } from '../util/attempt.ts';
import { expandHome } from '../util/home.ts';
import type { McpHost } from './host.ts';

/** The panes and history that one call may see. What is hidden or in another project is refused as if it did not exist. */
export class Scope {
  private constructor(
    private readonly host: McpHost,
    readonly daemon: DaemonAccess,
    private readonly listed: Pane[],
    readonly isStale: boolean,
    private readonly conversation: unknown,
  ) {}

  /** `conversation` is the caller's own, if its host says. */
  static async open(host: McpHost, signal: AbortSignal, conversation?: unknown): Promise<Scope> {
    const { http, reconnect } = await host.connect();
    const daemon = { api: new Api(http), reconnect };
    const { panes, stale } = await daemon.api.refresh(signal);
    return new Scope(host, daemon, panes, stale, conversation);
  }

  get api(): Api {
    return this.daemon.api;
  }

  get folder(): string | undefined {
    return this.host.folder;
  }

  get panes(): Pane[] {
    return this.listed.filter(({ cwd }) => this.includes(cwd));
  }

  /** Codex runs the servers of all its panes from one process, so only the conversation tells them apart. */
  async ownPane(): Promise<string | undefined> {
    const bound = this.listed.find(
      ({ conversation, closed }) => conversation && conversation === this.conversation && !closed,
    );
    return bound?.pane_id ?? this.host.ownPane();
  }

  includes(path: string | undefined): boolean {
    return this.folder === undefined || (path !== undefined && isWithin(path, this.folder));
  }

  /** A folder to search: one inside the scope, or else the scope's own. */
  narrowed(path: string | undefined): string | undefined {
    if (path === undefined) return this.folder;
    const folder = resolve(this.folder ?? '.', expandHome(path, homedir()));
    if (this.includes(folder)) return folder;
    throw new Error(`This server is limited to ${this.folder}. Give a "cwd" inside it, or leave "cwd" out.`);
  }

  async pane(target: string): Promise<Pane> {
    const id = /^%\d+$/.test(target.trim()) ? target.trim() : await this.host.findPane(target.trim());
    const pane = this.panes.find(({ pane_id }) => pane_id === id);
    if (pane) return pane;
    throw new Error('That does not name exactly one pane. Call list_panes, and give an id from it, such as "%3".');
  }

  async view(target: string, signal: AbortSignal): Promise<PaneWithLog> {
    const { pane_id } = await this.pane(target);
    return freshView(this.api, pane_id, signal);
  }

  /** Whether an event of a pane in scope is itself in scope: the pane may have been in another project then. */
  includesEvent(event: Pick<LogEvent, 'order' | 'cwd'>, log: readonly LogEvent[]): boolean {
    const cwd = event.cwd ?? commandAbove(event, log)?.cwd;
    return cwd === undefined || this.includes(cwd);
  }
}

export function commandAbove({ order }: Pick<LogEvent, 'order'>, log: readonly LogEvent[]): LogEvent | undefined {
  return log.findLast((event) => event.kind === 'command' && event.order <= order);
}

/** By either name of each: as it was entered, or with its links followed. */
export function isWithin(path: string, folder: string): boolean {
  if (path === '') return false;
  const namesOf = (name: string) => [name, attempt(() => realpathSync(name)) ?? name].map((one) => join(one, '/'));
  return namesOf(path).some((name) => namesOf(folder).some((prefix) => name.startsWith(prefix)));
}
