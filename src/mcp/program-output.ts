import type { Api } from '../client/api.ts';
import type { PaneWithLog } from '../client/follow-pane.ts';
import { gapOverCommand } from '../client/wait/ending.ts';
import { isAgentName } from '../protocol/types.ts';
import { redact } from '../text/redact.ts';
import { plainText } from '../text/text.ts';
import { unlessMissing } from './events.ts';

/** Output that has no command to hold it all: no shell started the program, or a gap took the command's line. */
export async function programOutput(api: Api, { pane, events }: PaneWithLog): Promise<string> {
  // An agent that has yet to answer has only its shell's past.
  if (isAgentName(pane.tool)) return '';
  const parts: string[] = [];
  const start = gapOverCommand(events)?.order ?? '';
  for (const { id, kind, text } of events.filter(({ order }) => order >= start)) {
    if (kind === 'gap') parts.push(`[${text}]`);
    if (kind === 'output' || kind === 'error')
      parts.push((await api.event(pane.pane_id, id).catch(unlessMissing))?.body ?? text);
  }
  parts.push((await api.unlogged(pane.pane_id).catch(unlessMissing))?.text ?? '');
  return redact(plainText(parts.filter(Boolean).join('\n')));
}
