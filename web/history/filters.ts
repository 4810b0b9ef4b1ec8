import { html } from 'lit';
import { live } from 'lit/directives/live.js';
import { folderName } from '../../src/client/describe.ts';
import { describeDay, type HistoryChoice, isDay, KIND_LABELS } from '../../src/client/history-filter.ts';
import { plainText } from '../../src/text/text.ts';

type Choose = (change: Partial<HistoryChoice>) => void;

export function filterChips({ project, day, kind, isFailed }: HistoryChoice, projects: string[], choose: Choose) {
  const folders = [...new Set([...projects, project])].filter(Boolean);
  const options = folders.map((cwd): [string, string] => [cwd, `${folderName({ cwd })} (${cwd})`]);
  const chooseDay = ({ target }: Event) => {
    const { value } = target as HTMLInputElement;
    choose({ day: isDay(value) ? value : '' });
  };
  const openPicker = ({ target }: Event) => (target as HTMLInputElement).showPicker?.();
  const dayInput = html`<input type="date" aria-label="Day" .value=${day} @change=${chooseDay} @click=${openPicker}>`;
  return html`<div class="filters column" role="group" aria-label="Show only">
    ${chip(
      'Project',
      folderName({ cwd: project }),
      select('Project', project, options, (cwd) => choose({ project: cwd })),
    )}
    ${chip('Day', day && describeDay(day), dayInput)}
    ${chip(
      'Kind',
      KIND_LABELS[kind],
      select('Kind', kind, Object.entries(KIND_LABELS), (name) => choose({ kind: name })),
    )}
    <button class="chip" aria-pressed=${isFailed} @click=${() => choose({ isFailed: !isFailed })}>Failures</button>
  </div>`;
}

function chip(name: string, value: string | undefined, control: unknown) {
  return html`<label class="chip" ?data-set=${Boolean(value)}>
    <span class="ellipsis" aria-hidden="true">${plainText(value || name)}</span>${control}
  </label>`;
}

function select(name: string, chosen: string, options: [string, string][], choose: (value: string) => void) {
  const option = ([value, label]: [string, string]) =>
    html`<option value=${value} .selected=${live(value === chosen)}>${plainText(label)}</option>`;
  return html`<select aria-label=${name} @change=${({ target }: Event) => choose((target as HTMLSelectElement).value)}>
    ${option(['', `Any ${name.toLowerCase()}`])}${options.map(option)}
  </select>`;
}
