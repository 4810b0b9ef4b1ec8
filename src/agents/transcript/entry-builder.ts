import { orderField } from '../../log/order.ts';
import { hashText } from '../../text/text.ts';
import { typedText } from '../../text/typed-text.ts';
import { RecentMap } from '../../util/recent-map.ts';
import type { FullEntry } from '../agent.ts';
import { type Action, actionsOf } from './actions.ts';
import { actionEntry, type Identity, type ToolOutcome, wordsEntry } from './entries.ts';
import type { CallStep, ResultStep, Step, Time, Words } from './steps.ts';

const REMEMBERED_ENTRIES = 512;
const MAX_OPEN_CALLS = 128;
const INDEX_DIGITS = 3;

interface OpenAction {
  identity: Identity;
  call: Pick<CallStep, 'callId' | 'name'>;
  action: Action;
  /** Its place among the actions of its call. */
  index: number;
}

/** Turns steps into entries: gives each its identity, and joins a result to its call. It holds only the recent past. */
export class EntryBuilder {
  readonly #identities = new RecentMap<string, Identity>(REMEMBERED_ENTRIES);
  readonly #open = new RecentMap<string, OpenAction>(MAX_OPEN_CALLS);
  #place = '';
  #added = 0;

  /** The entries that one record adds or revises. `place` is the record's position, in hex. */
  enter(steps: Step[], place: string): FullEntry[] {
    this.#place = place;
    this.#added = 0;
    return steps.flatMap((step) => {
      if (step.type === 'call') return this.#call(step);
      if (step.type === 'result') return this.#result(step);
      if (step.type === 'end') return this.#abandonCalls();
      return this.#words(step);
    });
  }

  /** Whether a call before this position still waits for its result. */
  isWaitingBefore(position: string): boolean {
    return [...this.#open.values()].some(({ identity }) => identity.position < position);
  }

  #words(step: Words): FullEntry[] {
    const text = typeof step.text === 'string' ? step.text : '';
    const body = step.type === 'prompt' ? typedText(text) : text.trim();
    if (!body) return [];
    const identity = this.#identify(`${step.type} ${step.key ?? this.#place} ${step.time}`, step.time);
    return [wordsEntry(identity, step, body)];
  }

  #call({ key, callId, name, input, time }: CallStep): FullEntry[] {
    const source = key ?? `${this.#place} ${this.#added}`;
    return actionsOf(name, input).map((action, index) => {
      const identity = this.#identify(`call ${source} ${index}`, time);
      this.#open.set(identity.id, { identity, call: { callId, name }, action, index });
      return actionEntry(identity, name, action);
    });
  }

  #result(result: ResultStep): FullEntry[] {
    const actions = [...this.#open.values()].filter(({ call }) => call.callId === result.callId);
    const diff = actions.length === 1 ? result.diff : undefined;
    return actions.flatMap((open) => {
      if (open.action.type !== 'question') return this.#close(open, { ...result, diff, endedAt: timeOf(result.time) });
      this.#open.delete(open.identity.id);
      const text = [result.answers?.[open.index] ?? []].flat().join(', ');
      return this.#words({ type: 'answer', key: open.identity.id, time: result.time, text });
    });
  }

  #abandonCalls(): FullEntry[] {
    return [...this.#open.values()].flatMap((open) => this.#close(open, { failed: true, endedAt: null }));
  }

  #close({ identity, call, action }: OpenAction, outcome: ToolOutcome): FullEntry[] {
    this.#open.delete(identity.id);
    return action.type === 'question' ? [] : [actionEntry(identity, call.name, action, outcome)];
  }

  #identify(name: string, time: Time): Identity {
    const id = hashText(name);
    const index = Math.min(this.#added++, 16 ** INDEX_DIGITS - 1);
    const position = this.#place + orderField(index, INDEX_DIGITS);
    const identity = this.#identities.get(id) ?? { id, position, ts: timeOf(time) };
    this.#identities.set(id, identity);
    return identity;
  }
}

function timeOf(time: Time): number | null {
  const ms = typeof time === 'string' ? Date.parse(time) : time;
  return typeof ms === 'number' && ms > 0 ? Math.floor(ms) : null;
}

/** Each entry once, in its last revision. */
export function lastRevisions(entries: FullEntry[]): FullEntry[] {
  return [...new Map(entries.map((entry) => [entry.id, entry])).values()];
}
