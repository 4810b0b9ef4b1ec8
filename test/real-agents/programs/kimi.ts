import { createHash } from 'node:crypto';
import { basename } from 'node:path';
import { DUMMY_KEY, downThenEnter, type Program, questionInput } from './program.ts';

export const kimi: Program = {
  needsRecentNode: true,
  configure: ({ modelUrl, project, fullScreen }) => ({
    env: {
      KIMI_MODEL_BASE_URL: `${modelUrl}/v1`,
      KIMI_MODEL_API_KEY: DUMMY_KEY,
      KIMI_MODEL_NAME: 'scripted',
      KIMI_MODEL_PROVIDER_TYPE: 'openai',
      KIMI_CODE_NO_AUTO_UPDATE: '1',
      KIMI_DISABLE_TELEMETRY: '1',
    },
    files: {
      [`.kimi-code/workspace-trust/${workspaceId(project)}`]: { root: project, trustedAt: Date.now() },
      '.kimi-code/tui.toml': fullScreen ? 'tui_mode = "fullscreen"' : '',
    },
  }),
  ready: /context:/,
  permission: /Approve once/,
  // The last Enter confirms a page that reviews the answers.
  choose: { shown: /\[1\]/, keys: (option) => [...downThenEnter(option), 'Enter'] },
  commands: { clear: '/new' },
  tools: {
    shell: (command) => ({ name: 'Bash', input: { command } }),
    read: (path) => ({ name: 'Read', input: { path } }),
    edit: ({ file, before, after }) => ({ name: 'Edit', input: { path: file, old_string: before, new_string: after } }),
    question: (choice) => ({ name: 'AskUserQuestion', input: questionInput(choice) }),
  },
};

function workspaceId(project: string): string {
  return `wd_${basename(project)}_${createHash('sha256').update(project).digest('hex').slice(0, 12)}`;
}
