import { AGENT_INFO } from '../agents/registry.ts';
import { NEED_LABELS } from '../client/describe.ts';
import { formatAge, formatClock, formatUnread } from '../client/format.ts';
import { wordingOf } from '../client/question.ts';
import { Tools } from '../client/tools.ts';
import { NEEDS } from '../log/need.ts';
import { paneAddress } from '../protocol/pane-names.ts';
import type { Milestone, PaneDigest, SummaryResponse } from '../protocol/responses.ts';
import type { Question } from '../protocol/types.ts';
import { shellQuote } from '../text/shell-quote.ts';
import { oneLine } from '../text/text.ts';

export type Summarized = PaneDigest & { summary?: SummaryResponse };

export function formatDigest(panes: Summarized[]): string {
  const groups = NEEDS.flatMap((need) => {
    const lines = panes.filter((pane) => pane.need === need).flatMap(paneLines);
    return lines.length > 0 ? [NEED_LABELS[need], ...indent(lines)].join('\n') : [];
  });
  return groups.join('\n\n') || 'No pane is watched.';
}

function paneLines(pane: Summarized): string[] {
  const { pane_id, window_name, tool, state_since, unread, headline, question } = pane;
  const news = unread > 0 && `${formatUnread(pane)} unread`;
  const facts = [new Tools(AGENT_INFO).label(tool), formatAge(state_since), news].filter(Boolean);
  const details = [
    ...(question ? questionLines(pane_id, question) : [oneLine(headline)]),
    ...storyLines(pane),
    ...pane.files.map(({ path, added, removed }) => `± ${oneLine(path)} +${added} -${removed}`),
  ];
  return [`${pane_id} ${paneAddress(pane)} ${window_name} (${facts.join(', ')})`, ...indent(details.filter(Boolean))];
}

function questionLines(paneId: string, question: Question): string[] {
  const { asked, about, warning } = wordingOf(question);
  const options = question.options.map((label, index) => {
    return oneLine([`${index + 1}. ${label}`, question.descriptions?.[index]].filter(Boolean).join(' – '));
  });
  const answer = options.length > 0 ? '--choose N' : '--text -';
  const toCopy = `Answer: panelog send ${paneId} --question ${shellQuote(question.id)} ${answer}`;
  return [asked, ...indent([...(about ? about.split('\n') : []), ...(warning ? [warning] : []), ...options]), toCopy];
}

function storyLines({ milestones, failures, summary }: Summarized): string[] {
  const failed = new Set(failures.map(({ event_id }) => event_id));
  const line = ({ text, ts, event_id }: Milestone): string =>
    [failed.has(event_id) ? '✗' : '-', ts !== null && formatClock(ts), text].filter(Boolean).join(' ');

  const told = summary?.generated ? summary.milestones : milestones;
  const untold = failures.filter(({ event_id }) => !told.some((milestone) => milestone.event_id === event_id));
  const note = summary?.generated ? 'Generated summary:' : (summary?.fallback_reason ?? '');
  return [...untold.map(line), note, ...told.map(line)];
}

function indent(lines: string[]): string[] {
  return lines.map((line) => `  ${line}`);
}
