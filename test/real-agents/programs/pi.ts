import { join } from 'node:path';
import { DUMMY_KEY, downThenEnter, type Program, questionInput } from './program.ts';

const EXAMPLES = 'lib/node_modules/@earendil-works/pi-coding-agent/examples/extensions';

/** By itself pi asks nothing. Its users add an extension like this one, which uses pi's own dialog. */
const PERMISSIONS = `
export default (pi) =>
  pi.on('tool_call', async ({ toolName, input }, { ui }) => {
    if (toolName !== 'bash' && toolName !== 'edit') return;
    const lines = (input.command ?? input.path).split('\\n');
    // pi does not scroll a dialog.
    if (lines.length > 8) lines.splice(8, Infinity, '… ' + (lines.length - 8) + ' more lines');
    const choice = await ui.select('Allow ' + toolName + '?\\n\\n' + lines.join('\\n'), ['Yes', 'No']);
    if (choice !== 'Yes') return { block: true, reason: 'Blocked by user' };
  });
`;

export const pi: Program = {
  needsRecentNode: true,
  configure: ({ modelUrl, fullScreen }) => ({
    env: { PI_OFFLINE: '1' },
    files: {
      '.pi/agent/models.json': {
        providers: {
          scripted: {
            baseUrl: `${modelUrl}/v1`,
            api: 'openai-completions',
            apiKey: DUMMY_KEY,
            models: [{ id: 'scripted' }],
          },
        },
      },
      '.pi/agent/settings.json': {
        tuiMode: fullScreen === false ? 'regular' : 'fullscreen',
        extensions: [join(process.env.PANELOG_TEST_AGENTS, EXAMPLES, 'question.ts')],
      },
      '.pi/agent/extensions/permissions.js': PERMISSIONS,
    },
  }),
  ready: /%\/\d+k.*scripted/,
  permission: /enter select/,
  choose: { shown: /Type something/, keys: downThenEnter },
  commands: { clear: '/new', exit: '/quit' },
  tools: {
    shell: (command) => ({ name: 'bash', input: { command } }),
    read: (path) => ({ name: 'read', input: { path } }),
    edit: ({ file, before, after }) => ({
      name: 'edit',
      input: { path: file, edits: [{ oldText: before, newText: after }] },
    }),
    question: (choice) => ({ name: 'question', input: questionInput(choice).questions[0] }),
  },
};
