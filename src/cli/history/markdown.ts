import { hasOutput, wholeText } from '../../client/describe.ts';
import type { HistoryEventWithBody } from '../../protocol/history.ts';
import { fieldsOf } from './fields.ts';

const MAX_HEADING = 100;

/** An event as a section of a Markdown document. Whatever a pane printed stays text, however it is written. */
export function markdownOf(event: HistoryEventWithBody): string {
  const { kind, text, body_format, agent } = event;
  const { ref, time, folder, outcome, duration } = fieldsOf(event);
  const isAction = hasOutput(event);
  const body = isAction ? event.body : wholeText(event);
  const isShort = text.trim() !== '' && text.length <= MAX_HEADING && !text.includes('\n');
  const name = `${kind.charAt(0).toUpperCase()}${kind.slice(1)}${agent ? ` (${agent})` : ''}`;
  return [
    `## ${isAction && isShort ? code(text) : name}`,
    [time, folder && code(folder), outcome, duration, code(ref)].filter(Boolean).join(' · '),
    isAction && !isShort && fenced(text, kind === 'command' ? 'sh' : 'text'),
    body && fenced(body, body_format ?? 'text'),
  ]
    .filter(Boolean)
    .join('\n\n');
}

function code(text: string): string {
  const ticks = ticksAround(text, 1);
  return ticks.length > 1 ? `${ticks} ${text} ${ticks}` : ticks + text + ticks;
}

function fenced(text: string, language: string): string {
  const ticks = ticksAround(text, 3);
  return `${ticks}${language}\n${text}\n${ticks}`;
}

/** More backticks than the text has in a row. */
function ticksAround(text: string, least: number): string {
  return '`'.repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), least));
}
