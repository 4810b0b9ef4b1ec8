import type { AgentName } from '../log/types.ts';
import type { Markers } from '../screen/agent/markers.ts';
import { claudeMarkers } from './claude/markers.ts';
import { codexMarkers } from './codex/markers.ts';
import { geminiMarkers } from './gemini/markers.ts';
import { kimiMarkers } from './kimi/markers.ts';
import { opencodeMarkers, opencodeMiniMarkers } from './opencode/markers.ts';
import { qwenMarkers } from './qwen/markers.ts';

const LOOKS: Record<AgentName, [Markers, ...Markers[]]> = {
  claude: [claudeMarkers],
  codex: [codexMarkers],
  opencode: [opencodeMarkers, opencodeMiniMarkers],
  gemini: [geminiMarkers],
  qwen: [qwenMarkers],
  kimi: [kimiMarkers],
};

export const ALL_MARKERS: readonly Markers[] = Object.values(LOOKS).flat();

/** The ways in which an agent draws itself. */
export function markersOf(agent: AgentName): [Markers, ...Markers[]] {
  return LOOKS[agent];
}
