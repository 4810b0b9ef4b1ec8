/** A SessionStart hook, in the JSON settings that Gemini CLI and its fork Qwen Code share. */
export function sessionStartSettings(command: string): string {
  return JSON.stringify({ hooks: { SessionStart: [{ hooks: [{ type: 'command', command }] }] } }, null, 2);
}
