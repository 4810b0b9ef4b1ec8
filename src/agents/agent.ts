import type { Conversation } from '../protocol/responses.ts';
import type { Activity, AgentName, EventDraft } from '../protocol/types.ts';
import type { Markers } from '../screen/agent/markers.ts';

/** All that panelog knows of one coding agent. `registered.ts` lists them. */
export interface Agent {
  /** In the API and on the command line. */
  name: AgentName;
  /** As its makers write it. */
  label: string;
  /** The ways in which it draws itself, for the screen reader. */
  markers: [Markers, ...Markers[]];
  /** Matches the path of its program, where that does not end in its `name`. */
  installedAs?: RegExp;
  /** Subcommands that open its interface. Any other is an ordinary command until the input box is drawn. */
  sessionCommands?: string[];
  /** Without one, the agent is known only by its screen. */
  store?: AgentStore;
  hook?: AgentHook;
}

/** Where an agent keeps its conversations. */
export interface AgentStore {
  /** The environment variables that move it. No others are kept from a process, except HOME. */
  variables: string[];
  /** Those of them that a run's flags override. */
  flaggedVariables?(launch: Launch): Environment;
  /** The transcript editor can measure and change its conversations. */
  isEditable?: boolean;
  /**
   * The conversation that a pane shows now, or null when unsure. It is cheap enough to ask every second or two, which
   * is how /clear, /resume, forks and moves are followed.
   */
  bind(evidence: Evidence): Promise<Binding | null>;
  /** Whether these processes have said in the store that a person is talking to them. */
  hasSession?(process: Pick<AgentProcess, 'pids' | 'env'>): Promise<boolean>;
  /** Its conversations in these directories, or with null in all, in no order. What cannot be read is left out. */
  list(
    directories: string[] | null,
    env: Environment,
    onSkipped?: (skipped: SkippedFile) => void,
  ): Promise<StoredConversation[]>;
  /** Opens nothing until a method is called, and holds nothing open between calls. */
  read(conversation: ConversationRef): Transcript;
  /** The command line that reopens a conversation from its directory. */
  resume(id: string): string[];
}

/** How an agent is told to call `panelog hook`. */
export interface AgentHook {
  /** The text for its settings. `tools` matches the names of the tools whose calls are wanted. */
  settings(command: string, tools: string): string;
  /** Where that text goes. */
  advice: string;
}

export type Environment = Record<string, string | undefined>;

/** A command line with any interpreter taken off: `node /usr/bin/gemini -y` is `gemini` with `-y`. */
export interface Program {
  name: string;
  path: string;
  args: string[];
}

/** An agent's program in the foreground of a pane, as `findAgent` gives it. It may be running a mere subcommand. */
export interface AgentProcess {
  agent: Agent;
  /** The outermost of its processes. With `startedAt`, it tells one run from the next. */
  pid: number;
  /** That process and those it started in the foreground, outermost first. */
  pids: number[];
  args: string[];
  /** Unix ms, to within a second. */
  startedAt: number;
  /** Its HOME and its store's `variables`. */
  env: Environment;
  /** `job`: the shell started it. `wrapped`: the job did. `relayed`: it has a terminal of a wrapper's making, or none. */
  launch: 'job' | 'wrapped' | 'relayed';
  /** Its working directory, where that may not be the pane's and the system says. */
  cwd?: string;
  /** Its arguments could make it print and exit. */
  mayBeCommand?: boolean;
  /** See `AgentStore.hasSession`. */
  hasSession?: boolean;
}

export interface Evidence {
  process: AgentProcess;
  cwd: string;
  title: string;
  /** The screen, top to bottom. */
  rows: string[];
  /** The prompts read from the screen since it was last cleared, oldest first. They may be cut or wrapped. */
  prompts: string[];
  /** The command that the shell last ran, for an agent that overwrites its own arguments. It may be another's. */
  command?: string;
  /** What the newest hook call from this run of the agent said. */
  hook?: { id: string; path?: string };
  /** The id that this pane was bound to last time. It stands while nothing speaks against it. */
  current?: string;
  /** The ids that other panes are bound to. Only exact evidence binds one of them again. */
  taken: ReadonlySet<string>;
}

/** How an agent was started. */
export type Launch = Pick<Evidence, 'process' | 'command' | 'cwd'>;

/** Plain JSON with no text from the conversation, so it may go in a checkpoint. */
export interface ConversationRef {
  agent: AgentName;
  id: string;
  /** Its transcript or database. When this changes under the same id, the file was moved: read it anew. */
  path: string;
}

export interface Binding extends ConversationRef {
  /** What the agent's own status file says, where it keeps one. */
  activity?: Activity;
}

/** A file that may hold a conversation, but could not be read. */
export interface SkippedFile {
  file: string;
  reason: string;
}

export interface StoredConversation extends Conversation {
  /** The directory that it belongs to, as the agent recorded it. */
  directory: string;
  /** Its transcript or database. */
  path: string;
}

/**
 * One thing that happened in a conversation: a prompt, reply, tool call, question, answer, error or notice. Questions
 * are those that the model asked; permission dialogs are only on the screen. `text` is plain and within an event's limit.
 */
export interface Entry extends Pick<EventDraft, 'ts' | 'kind' | 'text' | 'file' | 'meta'> {
  /** Safe in a URL path, unique in its conversation, and the same after the transcript is cleaned or moved. */
  id: string;
  /** Hex digits, as many for every entry of a transcript. It sorts them, and holds until the file is rewritten. */
  position: string;
}

export interface FullEntry extends Entry {
  /** The whole prompt or reply, or a tool's output or diff. Not yet made safe for a terminal. */
  body: string;
  body_format: 'text' | 'markdown' | 'diff';
}

/** A conversation's history. Lists run oldest first. A file that is missing reads as empty. */
export interface Transcript {
  /** The files whose change may mean news. They need not exist yet. */
  readonly paths: string[];
  /** The newest entries, read from the end. `advance` carries on from here. */
  tail(limit: number): Promise<Entry[]>;
  /**
   * The entries added or revised since the last `tail` or `advance`; one `stat` when there are none. Calls must not
   * overlap. `rewritten` means that positions no longer hold, or that too much is new to deliver: call `tail` again.
   */
  advance(): Promise<Entry[] | 'rewritten'>;
  /** The newest entries that sort before a position. Fewer than `limit` means that the conversation starts there. */
  before(position: string, limit: number): Promise<Entry[]>;
  open(id: string): Promise<FullEntry | null>;
  /** The newest entries that pass a test, with their bodies: prompts in full, or the hits of a search. */
  select(limit: number, test: (entry: FullEntry) => boolean): Promise<FullEntry[]>;
  /** For an agent whose calls become entries only once they have been allowed: those that wait. */
  unlistedCalls?(): Promise<UnlistedCall[]>;
}

export interface UnlistedCall {
  id: string;
  /** The whole command or patch. */
  text: string;
}
