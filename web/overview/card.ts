import { html, nothing } from 'lit';
import { folderName, storyOf, totalChanges } from '../../src/client/describe.ts';
import { formatUnread } from '../../src/client/format.ts';
import { paneAddress, paneLabel } from '../../src/protocol/pane-names.ts';
import type { Milestone, PaneDigest } from '../../src/protocol/responses.ts';
import { isAgentName, type Pane } from '../../src/protocol/types.ts';
import { plainText, plural } from '../../src/text/text.ts';
import { eventLink, paneLink } from '../app/route.ts';
import '../base/age.ts';
import { client } from '../base/connection.ts';
import { icon } from '../base/icons.ts';
import { lineCounts } from '../base/line-counts.ts';
import '../input/question.ts';

const GLANCE_MILESTONES = 3;
/** About as much of a line as a card shows. */
const GLANCE_LENGTH = 40;

interface CardState {
  isSelected: boolean;
  isOpen: boolean;
  onToggle(isOpen: boolean): void;
}

/** A pane at a glance: what it needs, and what has changed since it was last read. */
export function card(pane: PaneDigest, state: CardState) {
  const { isSelected } = state;
  const { pane_id, question, unread, need } = pane;
  const isAsking = question !== null && need === 'waiting';
  const since = need === 'waiting' || need === 'working' ? pane.state_since : pane.last_activity_at;
  return html`<li class="card" ?data-selected=${isSelected}>
    <a class="head" href=${paneLink(pane_id)} aria-current=${isSelected ? 'page' : nothing}>
      <span class="line">
        <h3 class="ellipsis">${plainText(paneLabel(pane))}</h3>
        <span class="small ellipsis grow">${whereabouts(pane)}</span>
        ${unread > 0 ? html`<span class="badge">${formatUnread(pane)}<span class="unseen"> unread</span></span>` : nothing}
        ${since === null ? nothing : html`<panelog-age class="small" .since=${since}></panelog-age>`}
      </span>
      <span class="headline clamp ${isAsking ? 'asking' : ''}">${plainText(isAsking ? question.text : pane.headline)}</span>
      ${unread > 0 && !isAsking ? glance(pane) : nothing}
    </a>
    ${isAsking ? html`<panelog-question class="full" .paneId=${pane_id} .question=${question}></panelog-question>` : nothing}
    ${unread > 0 ? summary(pane, state) : nothing}
  </li>`;
}

export function whereabouts(pane: Pane): string {
  const folder = folderName(pane);
  const parts = [
    isAgentName(pane.tool) && client.tools.label(pane.tool),
    paneAddress(pane),
    folder !== pane.window_name && folder,
  ];
  return plainText(parts.filter(Boolean).join(' · '));
}

/** Failures first, then the newest milestones; the headline is not said twice. */
function glance({ milestones, failures, headline }: PaneDigest) {
  const isHeadline = (text: string) => text.slice(0, GLANCE_LENGTH) === headline.slice(0, GLANCE_LENGTH);
  const shownFailures = failures.slice(-2);
  const others = milestones.filter(
    ({ text }) => !isHeadline(text) && !failures.some((failure) => failure.text === text),
  );
  return html`<span class="glance full">
    ${shownFailures.map((failure) => milestoneLine(failure, true))}
    ${others.slice(shownFailures.length - GLANCE_MILESTONES).map((milestone) => milestoneLine(milestone, false))}
  </span>`;
}

function summary(pane: PaneDigest, { isOpen, onToggle }: CardState) {
  const { pane_id, files } = pane;
  const link = (milestone: Milestone & { isFailure: boolean }) =>
    html`<li><a href=${eventLink(pane_id, milestone.event_id)}>${milestoneLine(milestone, milestone.isFailure)}</a></li>`;
  const markRead = () => client.api.seen(pane_id, pane.events_seq, pane.log_id).catch(() => {});
  const handleToggle = ({ target }: Event) => onToggle((target as HTMLDetailsElement).open);
  return html`<details class="full" ?open=${isOpen} @toggle=${handleToggle}>
    <summary class="line small"><span class="grow ellipsis">${tally(pane)}</span>${icon('expand')}</summary>
    <ul class="milestones">${storyOf(pane).map(link)}</ul>
    <ul class="files">${files.map((file) => html`<li class="line"><code class="grow">${plainText(file.path)}</code>${lineCounts(file)}</li>`)}</ul>
    <button class="text-button" @click=${markRead}>${icon('answer')}Mark as read</button>
  </details>`;
}

function tally(pane: PaneDigest) {
  const { files, failures } = pane;
  const count = formatUnread(pane);
  const edits = html` · ${plural(files.length, 'file')} ${lineCounts(totalChanges(files))}`;
  return html`${count} new ${count === '1' ? 'event' : 'events'}${files.length > 0 ? edits : nothing}
  ${failures.length > 0 ? html` · <span class="problem">${plural(failures.length, 'failure')}</span>` : nothing}`;
}

function milestoneLine({ text, kind = 'notice' }: Milestone, hasFailed: boolean) {
  return html`<span class="milestone ${hasFailed ? 'problem' : ''}">${icon(hasFailed ? 'error' : kind)}<span>${plainText(text)}</span></span>`;
}
