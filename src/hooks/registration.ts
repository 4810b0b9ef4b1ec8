import { shellQuote } from '../text/shell-quote.ts';
import { type HookMode, NOTABLE_TOOLS } from './payload.ts';

export const HOOKABLE_AGENTS = ['claude', 'gemini', 'qwen', 'kimi'] as const;
export type HookableAgent = (typeof HOOKABLE_AGENTS)[number];

/** Waited for: their order decides the session record, and an agent that exits ends its background hooks. */
const BLOCKING_EVENTS = ['SessionStart', 'SessionEnd'];
/** PreCompact and PostCompact are left out: Claude Code lists their hooks on screen, and SessionStart tells the same. */
const BACKGROUND_EVENTS = [
  'UserPromptSubmit',
  'PermissionRequest',
  'Notification',
  'Stop',
  'StopFailure',
  'Interrupt',
  'SubagentStart',
  'SubagentStop',
  'TaskCreated',
  'TaskCompleted',
];
const TOOL_EVENTS = ['PreToolUse', 'PostToolUse', 'PostToolUseFailure'];

/** The text that registers the hook in an agent's settings. `program` is the command line that runs it. */
export function hookSettings(agent: HookableAgent, program: string[], mode: HookMode): string {
  // `exec` makes the agent the hook's parent, which is how a nested agent is told from its host.
  const command = `exec ${shellQuote(...program, '--agent', agent)}`;
  if (agent === 'claude') return JSON.stringify({ hooks: claudeHooks(command, mode) });
  if (agent === 'kimi') return `[[hooks]]\nevent = "SessionStart"\ncommand = ${JSON.stringify(command)}`;
  return JSON.stringify({ hooks: { SessionStart: [{ hooks: [{ type: 'command', command }] }] } }, null, 2);
}

function claudeHooks(command: string, mode: HookMode): object {
  const blocking = { hooks: [{ type: 'command', command, timeout: 10 }] };
  const background = { hooks: [{ type: 'command', command, timeout: 10, async: true }] };
  const forTools = { matcher: mode === 'verbose' ? '*' : NOTABLE_TOOLS.join('|'), ...background };
  return Object.fromEntries([
    ...BLOCKING_EVENTS.map((event) => [event, [blocking]]),
    ...BACKGROUND_EVENTS.map((event) => [event, [background]]),
    ...TOOL_EVENTS.map((event) => [event, [forTools]]),
  ]);
}
