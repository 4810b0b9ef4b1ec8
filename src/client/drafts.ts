import type { Pane, Question } from '../protocol/types.ts';
import { attempt } from '../util/attempt.ts';

/** Text that has been typed for a pane and not sent. */
export interface Draft {
  text: string;
  /** The id of the question that was on screen when it was begun, or null for none. */
  question: string | null;
  /** It answers a password prompt. */
  isSecret?: boolean;
}

/** As much of a browser's storage as is needed. */
export interface DraftStorage {
  getItem(key: string): string | null;
  setItem(key: string, value: string): void;
  removeItem(key: string): void;
}

type DraftPane = Pick<Pane, 'pane_id' | 'question'>;

/** Each pane's draft. A password is never stored, and goes as soon as its prompt has. */
export class Drafts {
  readonly #drafts = new Map<string, Draft>();

  constructor(private readonly storage?: DraftStorage) {}

  get({ pane_id, question }: DraftPane): Draft | null {
    if (question?.secret) {
      this.#unstore(pane_id);
      const secret = this.#drafts.get(secretKey(pane_id));
      return secret?.question === question.id ? secret : null;
    }
    this.#drafts.delete(secretKey(pane_id));
    return this.#drafts.get(pane_id) ?? this.#load(pane_id);
  }

  /** A text that keeps neither end of the draft was typed over it, and begins a new one. */
  edit(pane: DraftPane, text: string): void {
    const old = this.get(pane);
    const isKept = old && (old.text.at(0) === text.at(0) || old.text.at(-1) === text.at(-1));
    const question = isKept ? old.question : (pane.question?.id ?? null);
    this.#put(pane, text === '' ? null : { text, question, isSecret: pane.question?.secret });
  }

  /** The user has been told that the question changed, and wants the draft sent all the same. */
  readdress(pane: DraftPane): void {
    const draft = this.get(pane);
    if (draft) this.#put(pane, { ...draft, question: pane.question?.id ?? null });
  }

  /** Takes out what was sent. What has been typed after it stays, for the same question. */
  markSent(pane_id: string, sent: Draft): void {
    if (sent.isSecret) this.dropSecret(pane_id);
    const pane = { pane_id, question: null };
    const draft = sent.isSecret ? null : (this.#drafts.get(pane_id) ?? this.#load(pane_id));
    if (!draft?.text.startsWith(sent.text)) return;
    const text = draft.text.slice(sent.text.length);
    this.#put(pane, text === '' ? null : { ...draft, text });
  }

  dropSecret(paneId: string): void {
    this.#drafts.delete(secretKey(paneId));
  }

  #put({ pane_id, question }: DraftPane, draft: Draft | null): void {
    const key = question?.secret ? secretKey(pane_id) : pane_id;
    if (draft) this.#drafts.set(key, draft);
    else this.#drafts.delete(key);
    if (question?.secret) return;
    this.storage?.removeItem(storageKey(pane_id));
    // Storage that is full only means that the draft does not outlast the page.
    if (draft) attempt(() => this.storage?.setItem(storageKey(pane_id), JSON.stringify({ v: 1, ...draft })));
  }

  /** What was begun just before a password prompt was known of may be the password. */
  #unstore(paneId: string): void {
    const stored = this.#load(paneId);
    if (!stored) return;
    this.#drafts.set(paneId, stored);
    this.storage?.removeItem(storageKey(paneId));
  }

  #load(paneId: string): Draft | null {
    const stored = attempt(() => JSON.parse(this.storage?.getItem(storageKey(paneId)) ?? 'null'));
    return stored?.v === 1 ? { text: stored.text, question: stored.question } : null;
  }
}

/** Why a draft is not for what the pane shows now, or null if it is. */
export function mismatchOf(draft: Draft, question: Question | null): string | null {
  if (draft.question === (question?.id ?? null)) return null;
  if (!question) return 'The question that you were answering has gone, so this was not sent.';
  return draft.question === null
    ? 'A question came up after you began, so this was not sent.'
    : 'The question changed after you began, so this was not sent.';
}

function secretKey(paneId: string): string {
  return `${paneId} secret`;
}

function storageKey(paneId: string): string {
  return `panelog-draft ${paneId}`;
}
