import type { Place } from '../log/order.ts';

const MAX_ERAS = 500;

interface Era {
  era: number;
  /** The address at which it begins. */
  from: number;
}

/**
 * Text that is drawn over logged lines takes their addresses. It belongs to a new era, so its events get new ids and
 * still sort after the old ones.
 */
export class Eras {
  constructor(private list: Era[] = [{ era: 0, from: 0 }]) {}

  get current(): number {
    return this.list.at(-1)?.era ?? 0;
  }

  placeAt(address: number): Place {
    return { era: (this.list.findLast(({ from }) => from <= address) ?? this.list[0])?.era ?? 0, address };
  }

  beginAt(address: number): void {
    const kept = this.list.filter(({ from }) => from < address).slice(-MAX_ERAS);
    this.list = [...kept, { era: this.current + 1, from: address }];
  }

  /** The address up to which lines sort before a place, or null if none of its era is left. */
  limitOf({ era, address }: Place): number | null {
    if (era < (this.list[0]?.era ?? 0)) return null;
    return Math.min(address, this.list.find((later) => later.era > era)?.from ?? address);
  }

  save(): Era[] {
    return this.list;
  }
}
