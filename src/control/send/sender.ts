import { setTimeout as delay } from 'node:timers/promises';
import type { AgentPanes } from '../../pane/agent/panes.ts';
import type { WatchedPane } from '../../pane/watched-pane.ts';
import { Refusal } from '../../protocol/refusal.ts';
import type { SendResponse } from '../../protocol/responses.ts';
import type { Question } from '../../protocol/types.ts';
import type { Screen } from '../../screen/screen.ts';
import { oneLine } from '../../text/text.ts';
import type { ActionOutcome, PaneKeyboard } from '../pane-keyboard.ts';
import { agentOf, dialogOn } from '../reading.ts';
import type { SendIntent, TextIntent } from '../request.ts';
import { choose, questionChanged } from './choose.ts';
import { pressKeys } from './keys.ts';
import { typeText } from './text.ts';

/** Agents ignore keys for a moment after a dialog opens, in case they were meant for the input box. */
const DIALOG_GRACE_MS = 1000;
const REACTION_MS = 3000;
const REDRAW_MS = 500;
/** An agent's option that opens a field for the user's own words, and leaves its question open. */
const WRITE_IN = /^(?:Type (?:something|your own)|Enter a custom value|Other$)/;

type Sent = ActionOutcome<SendResponse>;

/** Sends text, keys or a choice, to the question that the user saw and to no other. */
export class Sender {
  /** The question that each pane was last given an answer to. It stays open until a slow program redraws. */
  readonly #answered = new WeakMap<WatchedPane, string>();

  constructor(private readonly agents: AgentPanes) {}

  async send(keyboard: PaneKeyboard, intent: SendIntent): Promise<Sent> {
    await keyboard.checkWayIsClear();
    if (intent.question) await outwaitGrace(keyboard.pane);
    const shown = await keyboard.capture();
    await keyboard.pane.refresh();
    const { question } = keyboard.pane.record.status;
    if (intent.question && intent.question !== question?.id) throw questionChanged();
    if (intent.question && !('keys' in intent) && this.#answered.get(keyboard.pane) === stateOf(question)) {
      throw new Refusal(409, 'already_answered', 'That question was already answered. If it stays, try the keys.');
    }

    try {
      if ('text' in intent) return await this.#type(keyboard, intent);
      if ('option' in intent) return await this.#choose(keyboard, shown, intent.option);
      return { result: { taken: await pressKeys(keyboard, intent.keys) }, notice: `Pressed ${intent.keys.join(', ')}` };
    } catch (error) {
      if (!keyboard.hasSent || !(error instanceof Refusal) || error.code !== 'pane_closed') throw error;
      return { result: { taken: true }, notice: 'Sent input, and the pane closed' };
    }
  }

  /** The notice never quotes the text: a prompt that is not recognised may still be asking for a password. */
  async #type(keyboard: PaneKeyboard, intent: TextIntent): Promise<Sent> {
    const { status } = keyboard.pane.record;
    const { isSubmitted, taken } = await typeText(keyboard, intent);
    if (isSubmitted) this.#answered.set(keyboard.pane, stateOf(status.question));
    if (isSubmitted && status.question && agentOf(status)) await confirmReview(keyboard);
    return { result: { taken }, notice: isSubmitted ? 'Sent text' : 'Pasted text without pressing Enter' };
  }

  /** `shown` is from before the question was confirmed, and `choose` sees that the same dialog is there afterwards. */
  async #choose(keyboard: PaneKeyboard, shown: Screen, option: number): Promise<Sent> {
    const { pane } = keyboard;
    const { status } = pane.record;
    const label = labelOf(status.question, option);
    const dialog = dialogOn(shown, status);
    if (!dialog?.options[option]?.startsWith(label.replace(/…$/, ''))) throw questionChanged();

    this.agents.answering(pane.id, option);
    if (!(await choose(keyboard, dialog, option))) {
      return { result: { taken: false }, notice: `Could not move to "${oneLine(label)}"` };
    }
    const notice = `Chose "${oneLine(label)}"`;
    if (agentOf(status) && WRITE_IN.test(label)) {
      await delay(REDRAW_MS);
      await pane.refresh();
      return { result: { taken: true }, notice };
    }

    const asked = stateOf(status.question);
    this.#answered.set(pane, asked);
    const taken = await keyboard.waitForStatus(({ question }) => stateOf(question) !== asked, REACTION_MS);
    if (taken && agentOf(status)) await confirmReview(keyboard);
    return { result: { taken }, notice };
  }
}

async function outwaitGrace({ record }: WatchedPane): Promise<void> {
  const age = Math.abs(Date.now() - record.stateSince);
  if (agentOf(record.status) && age < DIALOG_GRACE_MS) await delay(DIALOG_GRACE_MS - age);
}

function labelOf(question: Question | null, option: number): string {
  const { options = [] } = question ?? {};
  const label = options[option];
  if (label !== undefined) return label;
  throw new Refusal(400, 'bad_option', `There is no option ${option}: it has ${options.length}, counted from 0.`);
}

/** Some agents ask, after the last question, whether to submit the answers just given. */
async function confirmReview(keyboard: PaneKeyboard): Promise<void> {
  const { status } = keyboard.pane.record;
  const screen = await keyboard.waitFor((now) => Boolean(dialogOn(now, status)?.isReview), REDRAW_MS);
  const review = screen && dialogOn(screen, status);
  if (review) await choose(keyboard, review, 0);
}

/** Ticking a box changes a question's options, and leaves it open to another answer. */
function stateOf(question: Question | null): string {
  return JSON.stringify([question?.id, question?.options]);
}
