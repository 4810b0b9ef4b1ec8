import type { Agent } from '../agent.ts';
import { LinesTranscript } from '../transcript/lines-transcript.ts';
import { bindPi, flaggedFolders } from './bind.ts';
import { piMarkers } from './markers.ts';
import { createPiDecoder } from './records.ts';
import { listPi } from './store.ts';

export const pi: Agent = {
  name: 'pi',
  label: 'pi',
  markers: [piMarkers],
  installedAs: /\/pi-coding-agent\/dist\/(bundle\/)?cli\.js$/,
  store: {
    variables: ['PI_CODING_AGENT_DIR', 'PI_CODING_AGENT_SESSION_DIR'],
    flaggedVariables: flaggedFolders,
    bind: bindPi,
    list: listPi,
    read: ({ path }) => new LinesTranscript({ path, createDecoder: createPiDecoder }),
    resume: (id) => ['pi', '--session', id],
  },
};
