import type { AgentHook } from '../agent.ts';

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

export const claudeHook: AgentHook = {
  settings(command, tools) {
    const blocking = { hooks: [{ type: 'command', command, timeout: 10 }] };
    const background = { hooks: [{ type: 'command', command, timeout: 10, async: true }] };
    const hooks = Object.fromEntries([
      ...BLOCKING_EVENTS.map((event) => [event, [blocking]]),
      ...BACKGROUND_EVENTS.map((event) => [event, [background]]),
      ...TOOL_EVENTS.map((event) => [event, [{ matcher: tools, ...background }]]),
    ]);
    return JSON.stringify({ hooks });
  },
  advice: 'Pass this to "claude --settings", or let "panelog claude" do it.',
};
