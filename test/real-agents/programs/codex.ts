import { shellQuote } from '../../../src/text/shell-quote.ts';
import { DUMMY_KEY, downThenEnter, type Program } from './program.ts';

export const codex: Program = {
  configure: ({ modelUrl, project, fullScreen }) => ({
    env: { SCRIPTED_API_KEY: DUMMY_KEY },
    files: {
      '.codex/config.toml': `
        model = "gpt-6.2-sol"
        model_provider = "scripted"
        model_providers.scripted = { name = "Scripted", base_url = "${modelUrl}/v1", env_key = "SCRIPTED_API_KEY" }
        projects."${project}".trust_level = "trusted"
        sandbox_mode = "read-only"
        approval_policy = "on-request"
        check_for_update_on_startup = false
        analytics.enabled = false
        features = { apps = false, plugins = false, daemon_updates = false, api_key_model_discovery = false }
      `,
      '.codex/app-server-daemon/settings.json': { updater: { autoUpdateEnabled: false } },
    },
    args: fullScreen === false ? ['--no-alt-screen'] : [],
  }),
  ready: /› .*gpt-6\.2-sol/is,
  permission: /Would you like to/,
  choose: { shown: /to answer/, keys: (option) => ['S-Left', ...downThenEnter(option)] },
  commands: { clear: '/new' },
  tools: {
    shell: (cmd) => script('exec_command', { cmd, sandbox_permissions: 'require_escalated', justification: 'Run it?' }),
    read: (path) => script('exec_command', { cmd: shellQuote('cat', path) }),
    edit: ({ file, before, after }) => {
      const hunk = ['@@', before.replace(/^/gm, '-'), after.replace(/^/gm, '+')];
      return script(
        'apply_patch',
        ['*** Begin Patch', `*** Update File: ${file}`, ...hunk, '*** End Patch'].join('\n'),
      );
    },
    mcp: (tool, input) => script(`mcp__panelog__${tool}`, input),
    question: ({ text, options }) => ({
      name: 'request_user_input_async',
      input: { questions: [{ title: text, options }] },
    }),
  },
  // The first Codex starts a server for all of them, which outlives tmux.
  cleanUp: ['codex', 'app-server', 'daemon', 'stop'],
};

/** The model reaches most of Codex's tools through one that runs JavaScript. */
function script(tool: string, input: object | string) {
  return { name: 'exec', input: `const result = await tools.${tool}(${JSON.stringify(input)});\ntext(result);` };
}
