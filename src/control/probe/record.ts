import type { AgentPanes } from '../../pane/agent/panes.ts';
import type { WatchedPane } from '../../pane/watched-pane.ts';
import type { EventDraft, LogEvent } from '../../protocol/types.ts';
import { clip, hashText, MAX_EVENT_TEXT, oneLine } from '../../text/text.ts';
import type { Findings } from './recipe.ts';

const PREVIEW_LINES = 3;

/** Adds what a probe found to the pane's log, unless it is there already, and gives the new events. */
export async function recordFindings(pane: WatchedPane, findings: Findings, agents: AgentPanes): Promise<LogEvent[]> {
  if ('messages' in findings) return agents.addProbed(pane.id, findings.messages);
  return 'commands' in findings ? recordCommands(pane, findings.commands) : recordText(pane, findings.lines);
}

/** Each known command accounts for one entry, so one that was really entered twice is kept twice. */
function recordCommands(pane: WatchedPane, entries: string[]): LogEvent[] {
  const known = pane.record.log.events.filter(({ kind }) => kind === 'command').map(({ text }) => text);
  const unknown = entries.toReversed().filter((entry) => {
    const index = known.indexOf(clip(entry, MAX_EVENT_TEXT));
    if (index >= 0) known.splice(index, 1);
    return index < 0;
  });
  return unknown.reverse().flatMap((text) => append(pane, { kind: 'command', text }, text));
}

function recordText(pane: WatchedPane, lines: string[]): LogEvent[] {
  const body = lines.join('\n').trimEnd();
  const digest = hashText(body);
  if (body === '' || pane.record.log.events.some(({ meta }) => meta?.digest === digest)) return [];

  const written = lines.filter((line) => line.trim());
  const preview = clip(written.slice(-PREVIEW_LINES).join('\n'), MAX_EVENT_TEXT);
  const meta = { lines: body.split('\n').length, preview, digest };
  return append(pane, { kind: 'output', text: oneLine(written[0] ?? ''), meta }, body);
}

function append({ record }: WatchedPane, draft: Pick<EventDraft, 'kind' | 'text' | 'meta'>, body: string): LogEvent[] {
  const { id } = record.log.append({ ...draft, ts: null, source: 'probe', historical: true });
  const event = record.log.get(id);
  if (event && body !== event.text) record.putBody(id, { text: body });
  return event ? [event] : [];
}
