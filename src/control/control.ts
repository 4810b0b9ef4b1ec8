import type { AgentPanes } from '../pane/agent/panes.ts';
import type { WatchedPane } from '../pane/watched-pane.ts';
import { messageOf, Refusal } from '../protocol/refusal.ts';
import type { Consent, ConsentResponse, ProbeResponse, ResumeResponse, SendResponse } from '../protocol/responses.ts';
import { redeemPass } from '../tmux/pass.ts';
import { RecentMap } from '../util/recent-map.ts';
import { lineToAllow, requireInputState } from './consent.ts';
import { type ActionOutcome, PaneKeyboard } from './pane-keyboard.ts';
import { probe } from './probe/probe.ts';
import type { Intent, ResumeIntent, SendIntent } from './request.ts';
import { Sender } from './send/sender.ts';

const REMEMBERED_REQUESTS = 500;

interface ControlOptions {
  socket: string;
  agents: AgentPanes;
  /** Opens a conversation in a new window of the pane's session, and gives the new pane's id. */
  resume(pane: WatchedPane, conversation: { agent: string; id: string }): Promise<string>;
}

type Action<Result> = (keyboard: PaneKeyboard) => Promise<ActionOutcome<Result>>;

/** Everything that acts on a pane passes through here: with consent, one at a time, once, and on the record. */
export class Control {
  readonly #sender: Sender;
  readonly #running = new Map<WatchedPane, { keyboard: PaneKeyboard; result: Promise<unknown> }>();
  readonly #requests = new RecentMap<string, Promise<unknown>>(REMEMBERED_REQUESTS);

  constructor(private readonly options: ControlOptions) {
    this.#sender = new Sender(options.agents);
  }

  async consent({ id }: WatchedPane): Promise<ConsentResponse> {
    const { allows } = await requireInputState(this.options.socket, id);
    return { ...allows, commands: { input: lineToAllow(id, 'input'), probe: lineToAllow(id, 'probe') } };
  }

  send(pane: WatchedPane, intent: SendIntent): Promise<SendResponse> {
    return this.#act(pane, 'input', intent, (keyboard) => this.#sender.send(keyboard, intent));
  }

  probe(pane: WatchedPane, intent: Intent): Promise<ProbeResponse> {
    return this.#act(pane, 'probe', intent, (keyboard) => probe(keyboard, this.options.agents));
  }

  resume(pane: WatchedPane, intent: ResumeIntent): Promise<ResumeResponse> {
    return this.#act(pane, 'input', intent, async () => {
      const pane_id = await this.options.resume(pane, intent);
      return { result: { pane_id }, notice: `Resumed ${intent.agent} conversation ${intent.id} in pane ${pane_id}` };
    });
  }

  /** Turns probes back, and resolves when no action is half done. */
  async stop(): Promise<void> {
    const running = [...this.#running.values()];
    for (const { keyboard } of running) keyboard.shouldStop = true;
    await Promise.allSettled(running.map(({ result }) => result));
  }

  async #act<Result>(pane: WatchedPane, consent: Consent, intent: Intent, action: Action<Result>): Promise<Result> {
    const { socket } = this.options;
    const hasPass = intent.pass !== undefined && (await redeemPass(socket, pane.id, intent.pass));
    const keyboard = new PaneKeyboard(socket, pane, hasPass ? null : consent);
    await keyboard.checkConsent();

    const key = intent.request_id && `${pane.id} ${consent} ${intent.request_id}`;
    const earlier = key && this.#requests.get(key);
    if (earlier) return earlier as Promise<Result>;
    if (this.#running.has(pane)) throw new Refusal(409, 'busy', `Another action on ${pane.id} is still under way.`);

    const result = perform(keyboard, consent, action).finally(() => this.#running.delete(pane));
    this.#running.set(pane, { keyboard, result });
    if (key) this.#remember(key, result, keyboard);
    return result;
  }

  /** A request that was refused before it sent anything may be tried again. */
  #remember(key: string, result: Promise<unknown>, keyboard: PaneKeyboard): void {
    this.#requests.set(key, result);
    result.catch(() => keyboard.hasSent || this.#requests.delete(key));
  }
}

async function perform<Result>(keyboard: PaneKeyboard, reason: Consent, action: Action<Result>): Promise<Result> {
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
    const { result, notice } = await action(keyboard);
    note(notice);
    return result;
  } catch (error) {
    if (keyboard.hasSent) note(`Stopped part of the way through sending. ${messageOf(error)}`);
    throw error;
  }
}
