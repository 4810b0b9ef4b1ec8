import { DUMMY_KEY, downThenEnter, type Program, questionInput } from './program.ts';

export const opencode: Program = {
  configure: ({ modelUrl, fullScreen }) => ({
    env: {
      OPENCODE_DISABLE_AUTOUPDATE: '1',
      OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
      OPENCODE_DISABLE_MODELS_FETCH: '1',
    },
    files: {
      '.config/opencode/opencode.json': {
        provider: {
          scripted: {
            npm: '@ai-sdk/openai-compatible',
            options: { baseURL: `${modelUrl}/v1`, apiKey: DUMMY_KEY },
            models: { model: { name: 'Scripted', limit: { context: 100_000, output: 4000 } } },
          },
        },
        enabled_providers: ['scripted'],
        model: 'scripted/model',
        small_model: 'scripted/model',
        permission: { bash: 'ask', edit: 'ask' },
        formatter: false,
        lsp: false,
      },
    },
    args: fullScreen === false ? ['--mini'] : [],
  }),
  ready: /Scripted|Ask anything/,
  permission: /Permission required/,
  choose: { shown: /Type your own answer/, keys: downThenEnter },
  commands: { clear: '/new' },
  tools: {
    shell: (command) => ({ name: 'bash', input: { command } }),
    read: (filePath) => ({ name: 'read', input: { filePath } }),
    edit: ({ file, before, after }) => ({
      name: 'edit',
      input: { filePath: file, oldString: before, newString: after },
    }),
    question: (choice) => ({ name: 'question', input: questionInput(choice) }),
  },
};
