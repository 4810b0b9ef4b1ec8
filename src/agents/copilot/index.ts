import type { Agent } from '../agent.ts';
import { LinesTranscript } from '../transcript/lines-transcript.ts';
import { bindCopilot } from './bind.ts';
import { copilotMarkers } from './markers.ts';
import { createCopilotDecoder } from './records.ts';
import { listCopilot } from './store.ts';

export const copilot: Agent = {
  name: 'copilot',
  label: 'GitHub Copilot CLI',
  markers: [copilotMarkers],
  installedAs: /\/@github\/copilot\/(npm-loader|index)\.js$/,
  store: {
    variables: ['COPILOT_HOME'],
    bind: bindCopilot,
    list: listCopilot,
    read: ({ path }) => new LinesTranscript({ path, createDecoder: createCopilotDecoder }),
    resume: (id) => ['copilot', `--resume=${id}`],
  },
};
