import type { Agent } from '../agent.ts';
import { bindCodex } from './bind.ts';
import { codexMarkers } from './markers.ts';
import { listCodex, readCodex } from './store.ts';

/** Release archives name the program after its target. */
const INSTALLED = /(^|\/)codex-(x86_64|aarch64)-[^/]*$/;

export const codex: Agent = {
  name: 'codex',
  label: 'Codex',
  markers: [codexMarkers],
  installedAs: INSTALLED,
  sessionCommands: ['resume', 'fork'],
  store: {
    variables: ['CODEX_HOME'],
    bind: bindCodex,
    list: listCodex,
    read: readCodex,
    resume: (id) => ['codex', 'resume', id],
  },
};
