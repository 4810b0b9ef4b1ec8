import type { Prompts } from '../screen/shell/prompts.ts';
import type { InputLine } from '../screen/tracker.ts';
import { detached } from '../text/text.ts';
import type { Observation } from './observation.ts';
import type { Foreground } from './shell/foreground.ts';

/** Where a pane's next input will go, as its last poll showed. The log has none of this. */
export interface CursorState {
  /** The pane's first process. */
  pid: number;
  owner: Foreground['kind'] | 'agent';
  isAtEmptyPrompt: boolean;
  isAlternate: boolean;
  /** What a program has printed since its last newline. */
  openLine: string;
}

export function cursorStateOf(observation: Observation, input: InputLine | null, prompts: Prompts): CursorState {
  const { capture, foreground, agent } = observation;
  const owner = agent.detection.agent ? 'agent' : foreground.kind;
  const typed = input ? prompts.split(input.left, Number.POSITIVE_INFINITY)?.command : undefined;
  const isOutput = input !== null && typed === undefined && owner !== 'agent';
  return {
    pid: capture.facts.pid,
    owner,
    isAtEmptyPrompt: typed === '',
    isAlternate: capture.screen.alternate,
    openLine: isOutput ? detached(input.text) : '',
  };
}
