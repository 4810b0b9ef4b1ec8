import type { Agent } from '../agent.ts';
import { isInteractive } from '../program.ts';
import { LinesTranscript } from '../transcript/lines-transcript.ts';
import { bindClaude } from './bind.ts';
import { claudeHook } from './hook.ts';
import { claudeMarkers } from './markers.ts';
import { decodeClaude } from './records.ts';
import { listClaude } from './store.ts';

const INSTALLED = /\/claude-code\/cli\.js$|\/claude\/versions\/[^/]+$/;
const BATCH = '-p --print auth config doctor install mcp plugin setup-token update';

export const claude = {
  name: 'claude',
  label: 'Claude Code',
  markers: [claudeMarkers],
  recognises: (program) => (program.name === 'claude' || INSTALLED.test(program.path)) && isInteractive(program, BATCH),
  store: {
    variables: ['CLAUDE_CONFIG_DIR'],
    isEditable: true,
    bind: bindClaude,
    list: listClaude,
    read: ({ path }) => new LinesTranscript({ path, createDecoder: () => decodeClaude }),
    resume: (id) => ['claude', '--resume', id],
  },
  hook: claudeHook,
} satisfies Agent;
