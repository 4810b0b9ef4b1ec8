import type { Agent } from '../agent.ts';
import { LinesTranscript } from '../transcript/lines-transcript.ts';
import { bindClaude, hasSession } from './bind.ts';
import { claudeHook } from './hook.ts';
import { claudeMarkers } from './markers.ts';
import { decodeClaude } from './records.ts';
import { listClaude } from './store.ts';

const INSTALLED = /\/claude-code\/cli\.js$|\/claude\/versions\/[^/]+$/;

export const claude = {
  name: 'claude',
  label: 'Claude Code',
  markers: [claudeMarkers],
  installedAs: INSTALLED,
  store: {
    variables: ['CLAUDE_CONFIG_DIR'],
    isEditable: true,
    bind: bindClaude,
    hasSession,
    list: listClaude,
    read: ({ path }) => new LinesTranscript({ path, createDecoder: () => decodeClaude }),
    resume: (id) => ['claude', '--resume', id],
  },
  hook: claudeHook,
} satisfies Agent;
