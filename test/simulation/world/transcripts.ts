import { orderField } from '../../../src/log/order.ts';

/** Agents' stores, in memory. `wait` stands for the time that a read takes. */
export class Transcripts {
  #conversations = [];

  constructor(clock, wait) {
    Object.assign(this, { clock, wait });
  }

  /** Gives the function by which an agent adds to a new conversation. */
  create(agent, pid) {
    const id = `conversation-${this.#conversations.length}`;
    const conversation = { pid, ref: { agent, id, path: id }, entries: [], watches: new Set() };
    this.#conversations.push(conversation);
    return (kind, text) => {
      const { entries, watches } = conversation;
      const position = orderField(entries.length + 1, 8);
      entries.push({ id: position, position, ts: this.clock.date(), kind, text, body: text, body_format: 'text' });
      for (const onChange of watches) onChange();
    };
  }

  async bind({ process }) {
    await this.wait();
    return this.#conversations.find(({ pid }) => pid === process.pid)?.ref ?? null;
  }

  read({ id }) {
    const { entries } = this.#find(id);
    let end = 0;
    const reading =
      (read) =>
      async (...args) => {
        await this.wait();
        const result = read(...args);
        await this.wait();
        return result;
      };
    const takeFrom = (start) => {
      end = entries.length;
      return entries.slice(start);
    };
    return {
      paths: [id],
      tail: reading((limit) => takeFrom(-limit)),
      advance: reading(() => takeFrom(end)),
      before: reading((position, limit) => entries.filter((entry) => entry.position < position).slice(-limit)),
      open: reading((wanted) => entries.find((entry) => entry.id === wanted) ?? null),
      select: reading((limit, test) => entries.filter(test).slice(-limit)),
    };
  }

  watch([id], onChange) {
    const { watches } = this.#find(id);
    return { start: () => Boolean(watches.add(onChange)), close: () => watches.delete(onChange) };
  }

  #find(id) {
    return this.#conversations.find(({ ref }) => ref.id === id);
  }
}
