import type { KeyBinding } from '../key-bindings.ts';

/** Negative amounts go up. */
export interface Scrollable {
  readonly height: number;
  /** Moves by one item, or by one row where there are no items. */
  step(direction: 1 | -1): void;
  scroll(rows: number): void;
  toStart(): void;
  toEnd(): void;
}

export function movementBindings(target: Scrollable): KeyBinding[] {
  const pages = (count: number) => () => target.scroll(Math.sign(count) * Math.ceil(Math.abs(count) * target.height));
  return [
    { keys: ['j', 'Down', 'C-n'], help: 'Down', run: () => target.step(1) },
    { keys: ['k', 'Up', 'C-p'], help: 'Up', run: () => target.step(-1) },
    { keys: ['C-d'], help: 'Half a page down', run: pages(0.5) },
    { keys: ['C-u'], help: 'Half a page up', run: pages(-0.5) },
    { keys: ['C-f', 'PgDn'], help: 'A page down', run: pages(0.9) },
    { keys: ['C-b', 'PgUp'], help: 'A page up', run: pages(-0.9) },
    { keys: ['g', 'Home'], help: 'To the top', run: () => target.toStart() },
    { keys: ['G', 'End'], help: 'To the end', run: () => target.toEnd() },
  ];
}

export function clamp(value: number, lowest: number, highest: number): number {
  return Math.max(lowest, Math.min(value, highest));
}
