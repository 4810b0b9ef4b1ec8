import { html, nothing } from 'lit';
import { describeOutcome, folderName, hasOutput, titleOf } from '../../src/client/describe.ts';
import { formatTime } from '../../src/client/format.ts';
import { dayHeading } from '../../src/client/history-filter.ts';
import { soughtOf } from '../../src/client/target.ts';
import type { HistoryEvent } from '../../src/protocol/history.ts';
import type { Passage } from '../../src/protocol/responses.ts';
import { clip, plainText } from '../../src/text/text.ts';
import { archivedLink } from '../app/route.ts';
import { icon } from '../base/icons.ts';
import { markEvery } from '../feed/marked-text.ts';

/** What fits around a match in two lines of a narrow phone. */
const AROUND_MATCH = { before: 30, after: 60 };

export function historyRow(event: HistoryEvent, previous: HistoryEvent | undefined) {
  const { ref, kind, text, ts, cwd = '', window_name, failed, found } = event;
  const heading = dayHeading(event, previous);
  const sought = found && soughtOf(found);
  const isMatchShown = !found || (found.text === text && found.match[0] < AROUND_MATCH.before);
  return html`<li>
    ${heading ? html`<h3>${heading}</h3>` : nothing}
    <a class="item ${failed ? 'failed' : ''}" data-kind=${kind} data-ref=${ref} href=${archivedLink(ref, sought)}>
      ${icon(kind)}<span class="unseen">${kind}</span>
      <span class="grow">
        <span class="text clamp ${hasOutput(event) ? 'mono' : ''}">${markEvery(titleOf(event), sought?.match)}</span>
        ${isMatchShown ? nothing : matchLine(found)}
        <span class="line small">
          <span class="grow ellipsis">${plainText(folderName({ cwd }) || window_name)}</span>
          <span class="outcome">${describeOutcome(event)}</span>
          ${ts === null ? nothing : html`<time>${formatTime(ts)}</time>`}
        </span>
      </span>
    </a>
  </li>`;
}

function matchLine({ text, match: [start, end] }: Passage) {
  const lead = [...text.slice(0, start).trimStart()];
  const before = (lead.length > AROUND_MATCH.before ? '…' : '') + lead.slice(-AROUND_MATCH.before).join('');
  const after = clip(text.slice(end), AROUND_MATCH.after);
  return html`<pre>${plainText(before)}<mark>${plainText(text.slice(start, end))}</mark>${plainText(after)}</pre>`;
}
