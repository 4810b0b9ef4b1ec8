/**
 * An order is a string of fixed-width hex fields. It starts with a place in the pane's scrollback; a source that
 * has positions of its own, such as a transcript, appends them to the place where it began.
 */

const ERA_DIGITS = 6;
const ADDRESS_DIGITS = 12;
const FOLLOWER = /z[\da-f]{10}$/;

/** A line's address, and how many times the lines before it had been wiped or overwritten. */
export interface Place {
  era: number;
  address: number;
}

export function orderField(value: number, digits: number): string {
  return value.toString(16).padStart(digits, '0');
}

export function orderOf({ era, address }: Place): string {
  // `+` would give a tree of pieces, three times the size, and tens of thousands of these are kept.
  return [orderField(era, ERA_DIGITS), orderField(address, ADDRESS_DIGITS)].join('');
}

export function placeOf(order: string): Place | null {
  const digits = order.slice(0, ERA_DIGITS + ADDRESS_DIGITS);
  if (digits.length < ERA_DIGITS + ADDRESS_DIGITS || /[^\da-f]/.test(digits)) return null;
  return {
    era: Number.parseInt(digits.slice(0, ERA_DIGITS), 16),
    address: Number.parseInt(digits.slice(ERA_DIGITS), 16),
  };
}

/** An order straight after `order`, for an event with no position of its own. `seq` must grow from call to call. */
export function orderAfter(order: string, seq: number): string {
  return `${order.replace(FOLLOWER, '')}z${orderField(seq, 10)}`;
}

export function byOrder(left: { order: string }, right: { order: string }): number {
  if (left.order === right.order) return 0;
  return left.order < right.order ? -1 : 1;
}

export function laterOrder(left: string, right: string): string {
  if (left > right) return left;
  return right;
}
