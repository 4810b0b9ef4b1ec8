import type { Agent } from '../agent.ts';
import { isInteractive } from '../program.ts';
import { LinesTranscript } from '../transcript/lines-transcript.ts';
import { bindClaude } from './bind.ts';
import { claudeMarkers } from './markers.ts';
import { decodeClaude } from './records.ts';
import { listClaude } from './store.ts';

const INSTALLED = /\/claude-code\/cli\.js$|\/claude\/versions\/[^/]+$/;
const BATCH = '-p --print auth config doctor install mcp plugin setup-token update';

export const claude: Agent = {
  name: 'claude',
  looks: [claudeMarkers],
  variables: ['CLAUDE_CONFIG_DIR'],
  recognises: (program) => (program.name === 'claude' || INSTALLED.test(program.path)) && isInteractive(program, BATCH),
  bind: bindClaude,
  list: listClaude,
  read: ({ path }) => new LinesTranscript({ path, createDecoder: () => decodeClaude }),
  resume: (id) => ['claude', '--resume', id],
};
