import { DUMMY_KEY, downThenEnter, type Program, questionInput } from './program.ts';

export const gemini: Program = {
  configure: ({ modelUrl, project, fullScreen }) => ({
    env: { GOOGLE_GEMINI_BASE_URL: modelUrl, GEMINI_API_KEY: DUMMY_KEY },
    files: {
      '.gemini/trustedFolders.json': { [project]: 'TRUST_FOLDER' },
      '.gemini/settings.json': {
        // Without a fixed model, each prompt is first sent to a router.
        model: { name: 'gemini-2.5-pro' },
        security: { auth: { selectedType: 'gemini-api-key' } },
        ui: { useAlternateBuffer: fullScreen },
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        privacy: { usageStatisticsEnabled: false },
      },
    },
  }),
  ready: /Type your message/,
  permission: /Allow once/,
  choose: { shown: /Answer Questions/, keys: downThenEnter },
  tools: {
    shell: (command) => ({ name: 'run_shell_command', input: { command } }),
    read: (file_path) => ({ name: 'read_file', input: { file_path } }),
    edit: ({ file, before, after }) => ({
      name: 'replace',
      input: { file_path: file, old_string: before, new_string: after, instruction: 'Change it' },
    }),
    question: (choice) => ({ name: 'ask_user', input: questionInput(choice, { type: 'choice' }) }),
  },
};
