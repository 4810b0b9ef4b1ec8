import { folderName } from '../../client/describe.ts';
import { dayOf, describeDay, isDay, KIND_LABELS } from '../../client/history-filter.ts';
import type { HistoryList } from '../../client/history-list.ts';
import type { KeyBinding } from '../key-bindings.ts';
import { spaces } from '../terminal/line.ts';
import type { Host, View } from '../view.ts';
import { type Choice, Menu, sheetHead } from '../widgets/menu.ts';
import { TextField } from '../widgets/text-field.ts';

const RECENT_DAYS = 7;

export interface FilterBinding extends KeyBinding {
  /** What it is set to. */
  label: string;
  isSet: boolean;
}

/** `openSheet` is the host's, or wraps it. */
export function filterBindings(host: Host, list: HistoryList, openSheet: (sheet: View) => void): FilterBinding[] {
  const { project, day, kind, isFailed } = list.choice;

  const openMenu = (field: 'project' | 'day' | 'kind', options: [string, string][], ...more: Choice[]) => {
    const all: [string, string][] = [['', `Any ${field}`], ...options];
    const choices = all.map(([value, label], index) => ({
      key: index < 10 ? String(index) : '',
      label,
      run: () => list.choose({ [field]: value }),
    }));
    const selected = Math.max(0, all.map(([value]) => value).indexOf(list.choice[field]));
    openSheet(new Menu(host, { title: `Filter by ${field}`, choices: [...choices, ...more], selected }));
  };
  const chooseProject = () =>
    host.perform('Listing projects', async () => {
      const { projects } = await host.client.api.projects();
      openMenu(
        'project',
        projects.map(({ cwd }) => [cwd, cwd]),
      );
    });
  const chooseDay = () => {
    const days = Array.from({ length: RECENT_DAYS }, (_, back) => dayOf(Date.now(), back));
    const another = { key: 'd', label: 'Another day…', run: () => openSheet(daySheet(host, list)) };
    openMenu(
      'day',
      days.map((recent) => [recent, describeDay(recent)]),
      another,
    );
  };

  const filter = (key: string, name: string, value: string | undefined, run: () => void) => ({
    keys: [key],
    help: `Filter by ${name}`,
    label: value || name,
    isSet: Boolean(value),
    run,
  });
  return [
    filter('p', 'project', folderName({ cwd: project }), chooseProject),
    filter('d', 'day', day && describeDay(day), chooseDay),
    filter('f', 'kind', KIND_LABELS[kind], () => openMenu('kind', Object.entries(KIND_LABELS))),
    filter('x', 'failures', isFailed ? 'Failures only' : '', () => list.choose({ isFailed: !isFailed })),
  ];
}

function daySheet(host: Host, list: HistoryList): View {
  const field = new TextField();
  const example = dayOf(Date.now(), RECENT_DAYS);
  const choose = async () => {
    const day = field.value.trim();
    if (!isDay(day)) throw new Error(`Give a date such as ${example}.`);
    host.close(sheet);
    list.choose({ day });
  };
  const sheet: View = {
    field,
    render: (size) => [
      ...sheetHead({ title: 'Filter by day' }, size),
      [spaces(1), ...field.render(size.width - 2, { placeholder: example })],
    ],
    bindings: () => [{ keys: ['Enter'], help: 'Choose', hint: 'choose', run: () => host.perform('Choosing', choose) }],
  };
  return sheet;
}
