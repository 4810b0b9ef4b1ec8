import { claude } from './claude.ts';
import { gemini } from './gemini.ts';
import { DUMMY_KEY, downThenEnter, type Program, questionInput } from './program.ts';

export const qwen: Program = {
  needsRecentNode: true,
  configure: ({ modelUrl, fullScreen }) => ({
    env: { OPENAI_BASE_URL: `${modelUrl}/v1`, OPENAI_API_KEY: DUMMY_KEY, OPENAI_MODEL: 'scripted' },
    files: {
      '.qwen/settings.json': {
        security: { auth: { selectedType: 'openai' } },
        tools: { approvalMode: 'default', useRipgrep: false },
        permissions: { ask: ['run_shell_command'] },
        // These would have the model work between turns.
        ui: { useTerminalBuffer: fullScreen, enableFollowupSuggestions: false },
        memory: { enableAutoSkill: false, enableManagedAutoDream: false, enableManagedAutoMemory: false },
        general: { enableAutoUpdate: false },
        privacy: { usageStatisticsEnabled: false },
      },
    },
  }),
  ready: /Type your message/,
  permission: /Yes, allow once/,
  choose: { shown: /Type something/, keys: downThenEnter },
  tools: {
    ...gemini.tools,
    edit: (edit) => ({ ...claude.tools.edit(edit), name: 'edit' }),
    question: (choice) => ({ name: 'ask_user_question', input: questionInput(choice) }),
  },
};
