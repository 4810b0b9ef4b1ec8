import { DUMMY_KEY, downThenEnter, type Program, questionInput } from './program.ts';

export const claude: Program = {
  configure: ({ modelUrl, home, project, fullScreen }) => ({
    env: {
      ANTHROPIC_BASE_URL: modelUrl,
      ANTHROPIC_API_KEY: DUMMY_KEY,
      CLAUDE_CODE_TMPDIR: home,
      DISABLE_AUTOUPDATER: '1',
      DISABLE_ERROR_REPORTING: '1',
      DISABLE_TELEMETRY: '1',
      ...(fullScreen === false && { CLAUDE_CODE_DISABLE_ALTERNATE_SCREEN: '1' }),
    },
    files: {
      '.claude.json': {
        theme: 'dark',
        hasCompletedOnboarding: true,
        customApiKeyResponses: { approved: [DUMMY_KEY], rejected: [] },
        projects: { [project]: { hasTrustDialogAccepted: true } },
      },
      '.claude/settings.json': { permissions: { ask: ['Bash'] } },
    },
    args: ['--permission-mode', 'manual'],
  }),
  ready: /─\n❯\s/,
  permission: /Do you want to/,
  choose: { shown: /Type something/, keys: downThenEnter },
  tools: {
    shell: (command) => ({ name: 'Bash', input: { command, description: 'Run it' } }),
    read: (file_path) => ({ name: 'Read', input: { file_path } }),
    edit: ({ file, before, after }) => ({
      name: 'Edit',
      input: { file_path: file, old_string: before, new_string: after },
    }),
    mcp: (tool, input) => ({ name: `mcp__panelog__${tool}`, input }),
    question: (choice) => ({ name: 'AskUserQuestion', input: questionInput(choice, { multiSelect: false }) }),
  },
};
