import type { Transcript } from '../../agents/agent.ts';
import type { EventWithBody } from '../../protocol/types.ts';
import { type PendingCall, pendingCall, wholeCall } from './whole-question.ts';

/** What one poll has read of the calls that an open dialog may be about. Null for one that could not be read. */
export interface CallFindings {
  logged: Map<string, PendingCall | null>;
  unlisted: PendingCall[];
}

/** Keeps the calls that are under way in full, for as long as a dialog has no room for its own. */
export class PendingCalls {
  readonly #logged = new Map<string, PendingCall | null>();
  #unlisted: PendingCall[] = [];
  #hasRead = false;

  /** `running` gives the ids of their events, or null while no dialog is cut. */
  constructor(private readonly running: () => string[] | null) {}

  get all(): PendingCall[] {
    return [...this.#logged.values(), ...this.#unlisted].filter((call) => call !== null);
  }

  /** Whether another poll would read more. */
  get isBehind(): boolean {
    const running = this.running();
    return running !== null && (!this.#hasRead || running.some((id) => !this.#logged.has(id)));
  }

  async gather(
    open: (id: string) => Promise<EventWithBody | null>,
    transcript?: Transcript,
  ): Promise<CallFindings | undefined> {
    const running = this.running();
    if (!running) return undefined;
    const logged: CallFindings['logged'] = new Map();
    for (const id of running.filter((id) => !this.#logged.has(id))) {
      const event = await open(id).catch(() => null);
      logged.set(id, event && pendingCall(wholeCall(event)));
    }
    const unlisted = await transcript?.unlistedCalls?.().catch(() => []);
    return { logged, unlisted: unlisted?.map(pendingCall) ?? [] };
  }

  apply(findings: CallFindings | undefined): void {
    const running = this.running();
    for (const [id, call] of findings?.logged ?? []) this.#logged.set(id, call);
    for (const id of this.#logged.keys()) if (!running?.includes(id)) this.#logged.delete(id);
    this.#unlisted = (running && findings?.unlisted) || [];
    this.#hasRead = running !== null && findings !== undefined;
  }
}
