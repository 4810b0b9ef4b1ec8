import { orderField } from '../../log/order.ts';

const SECTION_DIGITS = 4;

/**
 * Hands out the orders of one run of an agent. Each section sorts after the one before, and holds the events of one
 * source: the screen, or one transcript. Section 0 is for what a probe finds from before all of them.
 */
export class Sections {
  constructor(
    readonly place: string,
    public count = 0,
  ) {}

  get first(): string {
    return this.place + orderField(0, SECTION_DIGITS);
  }

  get current(): string {
    return this.place + orderField(this.count, SECTION_DIGITS);
  }

  /** Before every event of the current section. What has no order of its own is appended from here. */
  get start(): string {
    return `${this.current}-`;
  }

  next(): string {
    this.count++;
    return this.current;
  }
}
