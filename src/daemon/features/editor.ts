import { SizeMeter } from '../../editor/size-meter.ts';
import { transcriptRoutes } from '../../server/routes/transcript.ts';
import { CLI_BUNDLE } from '../../state/install-paths.ts';
import type { Feature } from '../feature.ts';

export const editor: Feature = ({ watcher, agents }) => {
  const meter = new SizeMeter(CLI_BUNDLE);
  return { routes: transcriptRoutes(watcher, agents, meter), stop: () => meter.stop() };
};
