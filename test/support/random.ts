/** A seeded generator, so that a failing property test can be run again. */
export function seededRandom(seed) {
  let state = seed * 7919 + 1;
  const next = () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
  const int = (min, max) => min + Math.floor(next() * (max - min + 1));
  return { next, int, chance: (odds) => next() < odds, pick: (items) => items[int(0, items.length - 1)] };
}
