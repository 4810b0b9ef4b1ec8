/** The help screen and the footer are both made from these, so neither can drift from what the keys do. */
export interface KeyBinding {
  keys: string[];
  help: string;
  /** A word or two for the footer. Without one the key shows only in the help. */
  hint?: string;
  run(key: string): void;
}

/** The bindings, if they apply at the moment. */
export function when(applies: unknown, ...bindings: KeyBinding[]): KeyBinding[] {
  return applies ? bindings : [];
}

/** Leaves each key only with the first binding that claims it. */
export function unshadowed(bindings: KeyBinding[]): KeyBinding[] {
  const ownerOf = (key: string) => bindings.find(({ keys }) => keys.includes(key));
  return bindings
    .map((binding) => ({ ...binding, keys: binding.keys.filter((key) => ownerOf(key) === binding) }))
    .filter(({ keys }) => keys.length > 0);
}
