import type { DaemonAccess } from '../client/follow-pane.ts';
import type { HttpOptions } from '../client/http.ts';

/** What the MCP server needs of tmux and the daemon's process. */
export interface McpHost {
  version: string;
  /** If set, only the panes and history in this folder or below it exist. Absolute. */
  folder?: string;
  /** Starts the daemon if need be. It gives no `Api`, whose errors would be of another bundle's class. */
  connect(): Promise<{ http: HttpOptions } & Pick<DaemonAccess, 'reconnect'>>;
  /** The id of the pane that a tmux target names, or null. */
  findPane(target: string): Promise<string | null>;
  /** The pane whose agent started this server. */
  ownPane(): Promise<string | undefined>;
}
