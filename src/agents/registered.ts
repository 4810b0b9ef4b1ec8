export { claude } from './claude/index.ts';
export { codex } from './codex/index.ts';
export { copilot } from './copilot/index.ts';
export { gemini } from './gemini/index.ts';
export { kimi } from './kimi/index.ts';
export { opencode } from './opencode/index.ts';
export { pi } from './pi/index.ts';
export { qwen } from './qwen/index.ts';
