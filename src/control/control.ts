import type { AgentPanes } from '../pane/agent/panes.ts';
import type { WatchedPane } from '../pane/watched-pane.ts';
import { messageOf, Refusal } from '../protocol/refusal.ts';
import {
  type Consent,
  type ConsentResponse,
  type ProbeResponse,
  type ResumeResponse,
  SEND_DEADLINE_MS,
  type SendResponse,
} from '../protocol/responses.ts';
import { redeemPass } from '../tmux/pass.ts';
import { TIMED_OUT, within } from '../util/deadline.ts';
import { RecentMap } from '../util/recent-map.ts';
import { describeConsent, requireSessionConsent } from './consent.ts';
import { type ActionOutcome, PaneKeyboard } from './pane-keyboard.ts';
import { probe } from './probe/probe.ts';
import { INTERRUPTS, type Intent, type ResumeIntent, type SendIntent } from './request.ts';
import { Sender, type SendMemory } from './send/sender.ts';

const REMEMBERED_REQUESTS = 500;

interface ControlOptions {
  socket: string;
  agents: AgentPanes;
  /** Opens a conversation in a new window of the session that `beside` is in. */
  resume(pane: WatchedPane, conversation: { agent: string; id: string; beside: string }): Promise<ResumeResponse>;
}

interface Action<Result> {
  consent: Consent;
  run(keyboard: PaneKeyboard): Promise<ActionOutcome<Result>>;
  /** In place of asking for the pane's own consent. */
  authorize?(): Promise<unknown>;
  /** It takes the pane from a send that is under way. */
  isUrgent?: boolean;
  /** The reply to a request that has come before. */
  repeat?(first: Result): Result;
}

interface Running {
  keyboard: PaneKeyboard;
  consent: Consent;
  result: Promise<unknown>;
}

/** Everything that acts on a pane passes through here: with consent, one at a time, once, and on the record. */
export class Control {
  readonly #running = new Map<WatchedPane, Running>();
  readonly #memories = new WeakMap<WatchedPane, SendMemory>();
  readonly #requests = new RecentMap<string, Promise<unknown>>(REMEMBERED_REQUESTS);

  constructor(private readonly options: ControlOptions) {}

  consent({ record }: WatchedPane): Promise<ConsentResponse> {
    return describeConsent(this.options.socket, record.location);
  }

  send(pane: WatchedPane, intent: SendIntent): Promise<SendResponse> {
    const memory = this.#memories.get(pane) ?? {};
    this.#memories.set(pane, memory);
    return this.#act(pane, intent, {
      consent: 'input',
      run: (keyboard) => withDeadline(keyboard, new Sender(keyboard, memory, this.options.agents).send(intent)),
      isUrgent: 'keys' in intent && intent.keys.every((key) => INTERRUPTS.includes(key)),
      repeat: (first) => ({ ...first, repeated: true }),
    });
  }

  probe(pane: WatchedPane, intent: Intent): Promise<ProbeResponse> {
    return this.#act(pane, intent, { consent: 'probe', run: (keyboard) => probe(keyboard, this.options.agents) });
  }

  resume(pane: WatchedPane, intent: ResumeIntent): Promise<ResumeResponse> {
    const { isClosed, location } = pane.record;
    let beside = pane.id;
    const authorize = async () => {
      beside = await requireSessionConsent(this.options.socket, location.session);
    };
    const run = async () => {
      const result = await this.options.resume(pane, { ...intent, beside });
      const what = `${intent.agent} conversation ${intent.id} in pane ${result.pane_id}`;
      return { result, notice: result.already_open ? `Found ${what}` : `Resumed ${what}` };
    };
    return this.#act(pane, intent, { consent: 'input', run, authorize: isClosed ? authorize : undefined });
  }

  /** Turns probes back, and resolves when no action is half done. */
  async stop(): Promise<void> {
    const running = [...this.#running.values()];
    for (const { keyboard } of running) keyboard.shouldStop = true;
    await Promise.allSettled(running.map(({ result }) => result));
  }

  async #act<Result>(pane: WatchedPane, intent: Intent, action: Action<Result>): Promise<Result> {
    const { socket } = this.options;
    const { consent } = action;
    const hasPass = intent.pass !== undefined && (await redeemPass(socket, pane.id, intent.pass));
    const keyboard = new PaneKeyboard(socket, pane, hasPass ? null : consent);
    await (action.authorize?.() ?? keyboard.checkConsent());

    // A probe's answer is the pane's text, which must not be given again once its log is forgotten.
    const scope = consent === 'probe' ? pane.record.log.id : pane.id;
    const key = intent.request_id && `${scope} ${consent} ${intent.request_id}`;
    if (action.isUrgent && !(key && this.#requests.get(key))) await this.#interruptSend(pane);
    const earlier = key && (this.#requests.get(key) as Promise<Result> | undefined);
    if (earlier) return earlier.then(action.repeat);
    if (this.#running.has(pane)) throw new Refusal(409, 'busy', `Another action on ${pane.id} is still under way.`);

    const result = perform(keyboard, action).finally(() => this.#running.delete(pane));
    this.#running.set(pane, { keyboard, consent, result });
    if (key) this.#remember(key, result, keyboard);
    return result;
  }

  /** A probe is left to put its pane back. */
  async #interruptSend(pane: WatchedPane): Promise<void> {
    const running = this.#running.get(pane);
    if (running?.consent !== 'input') return;
    running.keyboard.cancel(new Refusal(409, 'interrupted', 'Escape or C-c was sent before this had finished.'));
    await Promise.allSettled([running.result]);
  }

  /** A request that was refused before it sent anything may be tried again. */
  #remember(key: string, result: Promise<unknown>, keyboard: PaneKeyboard): void {
    this.#requests.set(key, result);
    result.catch(() => keyboard.hasSent || this.#requests.delete(key));
  }
}

/** A key that comes late is worse than none, so none is pressed once the sender has been told that time is up. */
async function withDeadline<Result>(keyboard: PaneKeyboard, work: Promise<Result>): Promise<Result> {
  const result = await within(SEND_DEADLINE_MS, work);
  if (result !== TIMED_OUT) return result;
  const outcome = keyboard.hasSent ? 'Part of it was sent, so look at the pane.' : 'Nothing was sent.';
  const refusal = new Refusal(503, 'timed_out', `Sending took too long, and was given up. ${outcome}`);
  keyboard.cancel(refusal);
  throw refusal;
}

async function perform<Result>(keyboard: PaneKeyboard, { consent: reason, run }: Action<Result>): Promise<Result> {
  const note = (text: string) =>
    keyboard.pane.record.log.append({
      kind: 'notice',
      text,
      ts: Date.now(),
      source: 'screen',
      historical: false,
      meta: { reason },
    });
  try {
    const { result, notice } = await run(keyboard);
    note(notice);
    return result;
  } catch (error) {
    if (keyboard.hasSent) note(`Stopped part of the way through sending. ${messageOf(error)}`);
    throw error;
  }
}
