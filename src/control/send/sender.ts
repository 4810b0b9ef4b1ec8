import { setTimeout as delay } from 'node:timers/promises';
import type { AgentPanes } from '../../pane/agent/panes.ts';
import type { WatchedPane } from '../../pane/watched-pane.ts';
import { messageOf, Refusal } from '../../protocol/refusal.ts';
import type { SendResponse } from '../../protocol/responses.ts';
import type { Question } from '../../protocol/types.ts';
import type { WordsOption } from '../../screen/agent/own-words.ts';
import type { ShownDialog } from '../../screen/agent/read.ts';
import type { Screen } from '../../screen/screen.ts';
import { oneLine } from '../../text/text.ts';
import type { InputState } from '../../tmux/input-state.ts';
import { type ActionOutcome, type PaneKeyboard, unsafe } from '../pane-keyboard.ts';
import { agentOf, dialogOn, readAgent } from '../reading.ts';
import { INTERRUPTS, type KeysIntent, type OptionIntent, type SendIntent, type TextIntent } from '../request.ts';
import { readTty } from '../tty.ts';
import { ANY, BoundKeyboard, type Meant, questionChanged } from './binding.ts';
import { pointAt, typeChoice } from './choose.ts';
import { type Field, fieldOf } from './field.ts';
import { pressKeys } from './keys.ts';
import { typeText, unsubmitted } from './text.ts';
import { refuseStartingAgent } from './type-ahead.ts';
import { makeRoom } from './typed.ts';

/** Agents ignore keys for a moment after a dialog opens, in case they were meant for the input box. */
const DIALOG_GRACE_MS = 1000;
const REACTION_MS = 3000;
const REDRAW_MS = 500;
const TURN_END_MS = 6000;

type Sent = ActionOutcome<SendResponse>;

/** What a pane's last send has left behind. */
export interface SendMemory {
  /** The question that was given an answer. It stays open until a slow program redraws. */
  answered?: string;
  /** Text that a client left unsent on purpose. */
  unsent?: { client: string | undefined; typed: string };
}

/** Sends text, keys or a choice once, to the question that the user saw and to no other. */
export class Sender {
  readonly #pane: WatchedPane;
  #inputState!: InputState;

  constructor(
    private readonly keyboard: PaneKeyboard,
    private readonly memory: SendMemory,
    private readonly agents: AgentPanes,
  ) {
    this.#pane = keyboard.pane;
  }

  async send(intent: SendIntent): Promise<Sent> {
    this.#inputState = await this.keyboard.checkWayIsClear();
    if (intent.question) await outwaitGrace(this.#pane);
    const binding = new BoundKeyboard(this.keyboard, meantBy(intent));
    const screen = await binding.look();
    if (intent.question && !('keys' in intent) && this.memory.answered === stateOf(binding.status.question)) {
      throw new Refusal(409, 'already_answered', 'That question was already answered. If it stays, try the keys.');
    }

    try {
      if ('text' in intent) return await this.#sendText(binding, screen, intent);
      if ('option' in intent) return await this.#sendOption(binding, screen, intent);
      return await this.#sendKeys(binding, screen, intent);
    } catch (error) {
      if (!this.keyboard.hasSent || !(error instanceof Refusal) || error.code !== 'pane_closed') throw error;
      return { result: { taken: true }, notice: 'Sent input, and the pane closed' };
    }
  }

  async #sendKeys(binding: BoundKeyboard, screen: Screen, { keys, client }: KeysIntent): Promise<Sent> {
    const { field, modes } = await this.#field();
    if (binding.meant === null && keys.includes('Enter')) refuseStartingAgent(screen, binding.status, modes);
    const typed = field.typedOn(screen);
    // A script knows what its keys do. Someone with a phone may not have seen the line that Up recalled.
    const staysOwn = typed === '' ? binding.meant === ANY : typed === this.#unsentBy(client);

    const taken = await pressKeys(binding, keys, (key, now) => {
      const dialog = key === 'Enter' ? dialogOn(now, binding.status) : null;
      if (!dialog || dialog.selected === null || opensField(dialog, dialog.selected)) return;
      this.agents.answering(this.#pane.id, dialog.selected);
    });
    // An agent that is interrupted may put the last prompt back.
    if (staysOwn && !keys.some((key) => INTERRUPTS.includes(key))) await this.#noteUnsent(field, client);
    return { result: { taken }, notice: `Pressed ${keys.join(', ')}` };
  }

  async #sendText(asked: BoundKeyboard, screen: Screen, intent: TextIntent): Promise<Sent> {
    const { status } = asked;
    const dialog = status.question || agentOf(status) ? dialogOn(screen, status) : null;
    if (!dialog || dialog.selected === null || readAgent(screen, status)?.input) {
      // An agent may open a dialog at any moment, which would take the text for keys.
      const binding =
        asked.meant === ANY && agentOf(status) ? new BoundKeyboard(this.keyboard, status.question?.id ?? null) : asked;
      return this.#type(binding, intent);
    }
    if (asked.meant === ANY) {
      throw unsafe('A menu is open, and would take the text for its answer. Name its question, or choose an option.');
    }
    if (intent.text === '') return this.#type(asked, intent);
    if (!dialog.words) throw new Refusal(409, 'no_text', 'This menu takes no text. Choose one of its options.');
    return dialog.words.field
      ? this.#typeInMenu(asked, dialog, dialog.words, intent)
      : this.#refuseThenType(asked, dialog, dialog.words, intent);
  }

  /** The notice never quotes the text: a prompt that is not recognised may still be asking for a password. */
  async #type(binding: BoundKeyboard, intent: TextIntent, onSubmit?: () => void): Promise<Sent> {
    const { status } = binding;
    const { enter, client } = intent;
    const { field, modes } = await this.#field();
    const text = status.question && !agentOf(status) && intent.question ? oneAnswer(intent) : intent.text;
    if (agentOf(status) && enter) refuseStartingAgent(await this.keyboard.capture(), status, modes);

    // A script that names no question types as a keyboard does, after whatever stands there.
    const mindsTyped = text !== '' && (meantBy(intent) !== ANY || intent.if_typed !== undefined);
    const { typed, separator } = mindsTyped
      ? await makeRoom(binding, field, { ...intent, own: this.#unsentBy(client) })
      : { typed: null, separator: '' };
    const result = await typeText(binding, { text: separator + text, enter, field, modes, typed, onSubmit });
    this.memory.unsent = undefined;
    if (!enter) await this.#noteUnsent(field, client);
    if (!enter || result.submitted === false) return { result, notice: 'Pasted text without pressing Enter' };

    this.memory.answered = stateOf(status.question);
    if (status.question && agentOf(status)) await this.#confirmReview();
    return { result, notice: 'Sent text' };
  }

  async #typeInMenu(
    binding: BoundKeyboard,
    dialog: ShownDialog,
    words: WordsOption,
    intent: TextIntent,
  ): Promise<Sent> {
    const { index: option, field } = words;
    const isOpen = (screen: Screen) => typeof dialogOn(screen, binding.status)?.words?.field?.typed === 'string';
    if (field?.typed === null) {
      const hasMoved = await pointAt(binding, { dialog, option, lastKey: field.opens ?? null });
      if (!hasMoved || !(await this.keyboard.waitFor(isOpen, REACTION_MS))) {
        const result = unsubmitted('The menu did not open its field, so the text was not sent.');
        return { result, notice: 'Could not open the field of a menu' };
      }
    }
    // By now the label may hold the text, which the log is not to have from here.
    const label = words.isRefusal ? dialog.options[option]?.replace(/,.*/, '') : undefined;
    return this.#type(binding, intent, () => this.agents.answering(this.#pane.id, option, label));
  }

  /** This agent's way to say why is to refuse, which ends its turn, and to say it in the next prompt. */
  async #refuseThenType(
    binding: BoundKeyboard,
    dialog: ShownDialog,
    { index }: WordsOption,
    intent: TextIntent,
  ): Promise<Sent> {
    const { status } = binding;
    const refused = await this.#choose(binding, dialog, index);
    if (!refused.result.taken)
      return { ...refused, result: unsubmitted('The request stayed open, so the text was not sent.') };

    const isAtRest = (screen: Screen) => {
      const reading = readAgent(screen, status);
      return Boolean(reading?.input && !reading.isRunning);
    };
    await this.keyboard.waitFor(isAtRest, TURN_END_MS);
    try {
      const { result, notice } = await this.#type(new BoundKeyboard(this.keyboard, null), {
        ...intent,
        question: null,
        no_question: true,
      });
      return { result, notice: `${refused.notice}. ${notice}` };
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return {
        ...refused,
        result: unsubmitted(`The request was refused, but the text was not sent. ${messageOf(error)}`),
      };
    }
  }

  async #sendOption(binding: BoundKeyboard, screen: Screen, intent: OptionIntent): Promise<Sent> {
    const { status } = binding;
    const label = labelOf(status.question, intent.option);
    const dialog = dialogOn(screen, status);
    if (!dialog?.options[intent.option]?.startsWith(label.replace(/…$/, ''))) throw questionChanged();
    if (dialog.selected !== null) return this.#choose(binding, dialog, intent.option);

    const place = await this.#field();
    await makeRoom(binding, place.field, intent);
    await typeChoice(binding, { dialog, option: intent.option }, place);
    return { result: { taken: await this.#awaitAnswered(status.question) }, notice: `Chose "${oneLine(label)}"` };
  }

  async #choose(binding: BoundKeyboard, dialog: ShownDialog, option: number): Promise<Sent> {
    const { status } = binding;
    const label = oneLine(dialog.options[option] ?? '');
    const lastKey = emptyFieldOf(dialog, option)?.wordless;
    const staysOpen = !lastKey && opensField(dialog, option);
    const onChoose = () => staysOpen || this.agents.answering(this.#pane.id, option);
    if (!(await pointAt(binding, { dialog, option, lastKey, onChoose }))) {
      return { result: { taken: false }, notice: `Could not move to "${label}"` };
    }

    const notice = `Chose "${label}"`;
    if (staysOpen) {
      await delay(REDRAW_MS);
      await this.#pane.refresh();
      return { result: { taken: true }, notice };
    }
    const taken = await this.#awaitAnswered(status.question);
    if (taken && agentOf(status) && !dialog.words?.isRefusal) await this.#confirmReview();
    return { result: { taken }, notice };
  }

  #awaitAnswered(question: Question | null): Promise<boolean> {
    const asked = stateOf(question);
    this.memory.answered = asked;
    return this.keyboard.waitForStatus((status) => stateOf(status.question) !== asked, REACTION_MS);
  }

  /** Some agents ask, after the last question, whether to submit the answers just given. */
  async #confirmReview(): Promise<void> {
    const { status } = this.#pane.record;
    const screen = await this.keyboard.waitFor((now) => Boolean(dialogOn(now, status)?.isReview), REDRAW_MS);
    const review = screen && dialogOn(screen, status);
    // `pointAt` presses no key but on this very page.
    if (review) await pointAt(new BoundKeyboard(this.keyboard, ANY), { dialog: review, option: 0 });
  }

  async #field() {
    const modes = await readTty(this.#inputState.tty);
    return { field: fieldOf(this.#pane, modes, this.#inputState), modes };
  }

  #unsentBy(client: string | undefined): string | undefined {
    const { unsent } = this.memory;
    return unsent?.client === client ? unsent?.typed : undefined;
  }

  async #noteUnsent(field: Field, client: string | undefined): Promise<void> {
    this.memory.unsent = { client, typed: field.typedOn(await this.keyboard.capture()) };
  }
}

/** Whether Enter on this option only makes room for the user's words, and leaves the question open. */
function opensField(dialog: ShownDialog, option: number): boolean {
  const field = emptyFieldOf(dialog, option);
  return field !== null && (field.opens ?? 'Enter') === 'Enter';
}

function emptyFieldOf({ words }: ShownDialog, option: number): WordsOption['field'] {
  return words?.index === option && !words.field?.typed ? words.field : null;
}

function meantBy({ question, no_question }: SendIntent): Meant {
  return question ?? (no_question ? null : ANY);
}

/** A program that reads lines would give each later one to the next question. */
function oneAnswer({ text, enter }: TextIntent): string {
  const answer = enter ? text.replace(/\n+$/, '') : text;
  if (answer.includes('\n'))
    throw unsafe('This question takes one line. A second would answer whatever is asked next.');
  return answer;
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

/** Ticking a box changes a question's options, and leaves it open to another answer. */
function stateOf(question: Question | null): string {
  return JSON.stringify([question?.id, question?.options]);
}
