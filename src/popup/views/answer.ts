import type { SendRequest } from '../../protocol/responses.ts';
import type { Pane } from '../../protocol/types.ts';
import { paneName } from '../format/pane.ts';
import { span } from '../terminal/line.ts';
import { STYLE } from '../theme.ts';
import type { Host, View } from '../view.ts';
import { type Choice, Menu, sheetHead } from '../widgets/menu.ts';
import { TextField } from '../widgets/text-field.ts';

/** Each with the key that selects it in the menu, and its name for `panelog send`. */
const KEYS = [
  ['e', 'Escape'],
  ['r', 'Enter'],
  ['c', 'C-c'],
  ['i', 'Tab'],
  ['u', 'Up'],
  ['d', 'Down'],
  ['b', 'Left'],
  ['f', 'Right'],
] as const;

export interface Answering {
  /** As it was drawn. The answer names this question, and is refused if another has taken its place. */
  pane: Pane;
  onAnswered?(): void;
}

export function openAnswer(host: Host, answering: Answering, option = 0): void {
  const { question } = answering.pane;
  if (!question?.options.length) {
    openReply(host, answering);
    return;
  }
  const options = question.options.map(
    (label, index): Choice => ({
      key: index < 9 ? String(index + 1) : '',
      label,
      needsEnter: true,
      run: () => send(host, answering, { question: question.id, option: index }),
    }),
  );
  const choices = [
    ...options,
    { key: 't', label: 'Type a reply…', run: () => openReply(host, answering) },
    { key: 'K', label: 'Press a key…', run: () => openKeys(host, answering) },
  ];
  host.openSheet(new Menu(host, { ...headOf(answering.pane), choices, selected: option }));
}

export function openKeys(host: Host, answering: Answering): void {
  const { pane } = answering;
  const choices = KEYS.map(([key, name]) => ({
    key,
    label: name,
    needsEnter: true,
    run: () => send(host, answering, { keys: [name], question: pane.question?.id }),
  }));
  host.openSheet(new Menu(host, { title: `Press a key in ${paneName(pane)}`, choices }));
}

function openReply(host: Host, answering: Answering): void {
  const { question } = answering.pane;
  const field = new TextField();
  const submit = () => {
    const input = field.value ? { text: field.value } : { keys: ['Enter'] };
    host.close(sheet);
    send(host, answering, { ...input, question: question?.id });
  };
  const sheet: View = {
    field,
    bindings: () => [{ keys: ['Enter'], help: 'Send the text, then Enter', hint: 'send', run: submit }],
    render: ({ width, height }) => [
      ...sheetHead(headOf(answering.pane), { width, height: height - 1 }),
      [span(' ❯ ', STYLE.accent), ...field.render(width - 4, { isSecret: question?.secret })],
    ],
  };
  host.openSheet(sheet);
}

function headOf(pane: Pane): { title: string; text?: string } {
  return { title: `${pane.question ? 'Answer' : 'Type into'} ${paneName(pane)}`, text: pane.question?.text };
}

function send(host: Host, { pane, onAnswered }: Answering, request: SendRequest): void {
  const name = paneName(pane);
  host.perform(`Sending to ${name} (${pane.pane_id})`, async () => {
    const { taken } = await host.actions.send(pane.pane_id, request);
    if (!taken) throw new Error(`Sent, but the screen of ${name} shows no sign that it was taken.`);
    onAnswered?.();
    return `${name} took it.`;
  });
}
