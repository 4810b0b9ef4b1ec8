import { join } from 'node:path';
import { downThenEnter, type Program } from './program.ts';

export const copilot: Program = {
  configure: ({ modelUrl, project }) => ({
    env: {
      COPILOT_OFFLINE: 'true',
      COPILOT_PROVIDER_BASE_URL: `${modelUrl}/v1`,
      COPILOT_MODEL: 'scripted',
      COPILOT_AUTO_UPDATE: 'false',
      // It unpacks itself on its first run, which takes long.
      COPILOT_PKG_CACHE_HOME: join(process.env.PANELOG_TEST_AGENTS, 'copilot-cache'),
    },
    files: { '.copilot/config.json': { trustedFolders: [project], appTipShown: true } },
  }),
  ready: /\/ commands/,
  permission: /Do you want to/,
  choose: { shown: /type your answer/, keys: downThenEnter },
  tools: {
    shell: (command) => ({ name: 'bash', input: { command, description: 'Run it' } }),
    read: (path) => ({ name: 'view', input: { path } }),
    edit: ({ file, before, after }) => ({ name: 'edit', input: { path: file, old_str: before, new_str: after } }),
    question: ({ text, options, isMultiple }) => {
      const one = { type: 'string', enum: options };
      const choice = isMultiple ? { type: 'array', items: one } : one;
      return { name: 'ask_user', input: { message: text, requestedSchema: { properties: { choice } } } };
    },
  },
};
