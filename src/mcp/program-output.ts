import type { Api } from '../client/api.ts';
import type { PaneWithLog } from '../client/follow-pane.ts';
import { isAgentName } from '../protocol/types.ts';
import { redact } from '../text/redact.ts';
import { plainText } from '../text/text.ts';
import { unlessMissing } from './events.ts';

/** What a program that no shell started has printed, as far back as the log goes: it has no command to hold it all. */
export async function programOutput(api: Api, { pane, events }: PaneWithLog): Promise<string> {
  // An agent that has yet to answer has only its shell's past.
  if (isAgentName(pane.tool)) return '';
  const parts: string[] = [];
  for (const { id, text } of events.filter(({ kind }) => kind === 'output' || kind === 'error')) {
    parts.push((await api.event(pane.pane_id, id).catch(unlessMissing))?.body ?? text);
  }
  parts.push((await api.unlogged(pane.pane_id).catch(unlessMissing))?.text ?? '');
  return redact(plainText(parts.filter(Boolean).join('\n')));
}
