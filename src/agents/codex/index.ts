import type { Agent } from '../agent.ts';
import { isInteractive } from '../program.ts';
import { bindCodex } from './bind.ts';
import { codexMarkers } from './markers.ts';
import { listCodex, readCodex } from './store.ts';

/** Release archives name the program after its target. */
const NAME = /^codex(-(x86_64|aarch64)-.*)?$/;
const BATCH = 'exec e review apply app-server archive completion debug features login logout mcp mcp-server sandbox';

export const codex: Agent = {
  name: 'codex',
  label: 'Codex',
  markers: [codexMarkers],
  recognises: (program) => NAME.test(program.name) && isInteractive(program, BATCH),
  store: {
    variables: ['CODEX_HOME'],
    bind: bindCodex,
    list: listCodex,
    read: readCodex,
    resume: (id) => ['codex', 'resume', id],
  },
};
