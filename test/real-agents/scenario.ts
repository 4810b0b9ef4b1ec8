/** What the scripted model does, in terms that suit every agent. */
export interface Scenario {
  /** The answer when an agent asks the model to name the conversation. */
  title?: string;
  /** The project's files, by relative path. */
  files?: Record<string, string>;
  turns: Turn[];
}

interface Turn {
  /** The turn plays when the user's message contains this. */
  prompt: string;
  steps: Step[];
}

/** One response: some text, then at most one action. Actions really run; `shell` and `edit` ask permission first. */
export interface Step {
  delayMs?: number;
  text?: string;
  shell?: string;
  /** Claude Code and Qwen Code edit only a file that they have read. */
  read?: string;
  edit?: Edit;
  question?: Choice;
  /** A tool of panelog's own MCP server. Only for Claude Code and Codex. */
  mcp?: { tool: string; input: object };
}

/** Replaces whole lines. */
export interface Edit {
  file: string;
  before: string;
  after: string;
}

export interface Choice {
  text: string;
  options: string[];
  /** Only for Copilot CLI. */
  isMultiple?: boolean;
}
