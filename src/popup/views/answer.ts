import { type Draft, Drafts, mismatchOf } from '../../client/drafts.ts';
import { outcomeOf, remediesFor } from '../../client/outbox.ts';
import { addressOf, invitationFor, wordingOf } from '../../client/question.ts';
import type { SendRequest } from '../../protocol/responses.ts';
import type { Pane } from '../../protocol/types.ts';
import { paneName } from '../format/pane.ts';
import { span } from '../terminal/line.ts';
import { paragraph } from '../terminal/wrap.ts';
import { STYLE } from '../theme.ts';
import type { Host, View } from '../view.ts';
import { type Choice, Menu, sheetHead } from '../widgets/menu.ts';
import { TextField } from '../widgets/text-field.ts';
import { Reader } from './reader.ts';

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

const TOO_NEW = 'The question had only just changed, so nothing was sent.';

/** They last as long as the popup. */
const drafts = new Drafts();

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
      label: [label, question.descriptions?.[index]].filter(Boolean).join(' – '),
      needsEnter: true,
      run: () => send(host, answering, { question: question.id, option: index }),
    }),
  );
  const replyLabel = question.words === 'refusal' ? `${invitationFor(question)}…` : 'Type a reply…';
  const choices = [
    ...options,
    ...(question.words === 'none' ? [] : [{ key: 't', label: replyLabel, run: () => openReply(host, answering) }]),
    ...(wordingOf(question).about
      ? [{ key: 'v', label: 'Read all of it…', run: () => openWhole(host, answering) }]
      : []),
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
    run: () => send(host, answering, { keys: [name], ...addressOf(pane.question?.id ?? null) }),
  }));
  host.openSheet(new Menu(host, { ...headOf(pane), title: `Press a key in ${paneName(pane)}`, choices }));
}

function openWhole(host: Host, answering: Answering): void {
  const { title, text = '' } = headOf(answering.pane);
  const document = {
    title: [span(title, STYLE.strong)],
    origin: [],
    text,
    layout: (width: number) => paragraph(text, width),
  };
  host.open(new Reader(host, { load: async () => document, onClose: () => openAnswer(host, answering) }));
}

function openReply(host: Host, answering: Answering): void {
  const { pane } = answering;
  const { question } = pane;
  const field: TextField = new TextField(() => drafts.edit(pane, field.value));
  field.take({ type: 'paste', text: drafts.get(pane)?.text ?? '' });
  const submit = () => {
    const draft = drafts.get(pane);
    host.close(sheet);
    if (draft) sendDraft(host, answering, draft);
    else send(host, answering, { keys: ['Enter'], ...addressOf(question?.id ?? null) });
  };
  const sheet: View = {
    field,
    bindings: () => [{ keys: ['Enter'], help: 'Send the text, then Enter', hint: 'send', run: submit }],
    render: ({ width, height }) => [
      ...sheetHead(headOf(pane), { width, height: height - 1 }),
      [span(' ❯ ', STYLE.accent), ...field.render(width - 4, { isSecret: question?.secret })],
    ],
    dispose: () => drafts.dropSecret(pane.pane_id),
  };
  host.openSheet(sheet);
}

function sendDraft(host: Host, answering: Answering, draft: Draft): void {
  const { pane } = answering;
  const onAnswered = () => {
    drafts.markSent(pane.pane_id, draft);
    answering.onAnswered?.();
  };
  const run = () => send(host, { pane, onAnswered }, { text: draft.text, ...addressOf(pane.question?.id ?? null) });
  const reason = mismatchOf(draft, pane.question);
  const { title, text = '' } = headOf(pane);
  const choices = [
    { key: 'l', label: 'Leave it', run() {} },
    { key: 's', label: 'Send it all the same', needsEnter: true, run },
  ];
  if (reason) host.openSheet(new Menu(host, { title, text: `${reason}\n${text}`, choices }));
  else run();
}

/** The warning goes before what may be too long for the sheet. */
function headOf(pane: Pane): { title: string; text?: string } {
  if (!pane.question) return { title: `Type into ${paneName(pane)}` };
  const { asked, warning, about } = wordingOf(pane.question);
  return { title: `Answer ${paneName(pane)}`, text: [asked, warning, about].filter(Boolean).join('\n') };
}

function send(host: Host, answering: Answering, request: SendRequest): void {
  const { pane, onAnswered } = answering;
  const name = paneName(pane);
  const what = 'keys' in request ? ` ${request.keys.join(', ')}` : '';
  host.perform(`Sending${what} to ${name} (${pane.pane_id})`, async () => {
    if (host.questionChanges.isTooNew(pane)) throw new Error(TOO_NEW);
    const outcome = await outcomeOf(request, host.actions.send(pane.pane_id, request));
    if (outcome.isSent) onAnswered?.();
    if (outcome.isFine) return `${name} took it.`;
    if (outcome.typed === undefined) throw new Error(outcome.message);

    const remedies = remediesFor(outcome).map(({ label, request: again }) => ({
      key: label.charAt(0).toLowerCase(),
      label,
      needsEnter: true,
      run: () => send(host, answering, again),
    }));
    const choices = [{ key: 'l', label: 'Leave it', run() {} }, ...remedies];
    host.openSheet(new Menu(host, { title: `Already typed in ${name}`, text: outcome.typed, choices }));
    return undefined;
  });
}
