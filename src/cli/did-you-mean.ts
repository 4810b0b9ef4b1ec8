/** A sentence that offers the nearest of `candidates`, with a leading space; empty when none is near. */
export function didYouMean(typed: string, candidates: readonly string[]): string {
  const word = typed.toLowerCase().slice(0, 40);
  const [nearest] = candidates
    .map((candidate) => ({ candidate, distance: candidate.startsWith(word) ? 1 : editDistance(word, candidate) }))
    .filter(({ distance }) => distance <= 2)
    .sort((left, right) => left.distance - right.distance);
  return nearest ? ` Did you mean "${nearest.candidate}"?` : '';
}

function editDistance(from: string, to: string): number {
  let previous = Array.from({ length: to.length + 1 }, (_, index) => index);
  for (const [row, letter] of [...from].entries()) {
    const current = [row + 1];
    for (const [column, target] of [...to].entries()) {
      const replace = (previous[column] ?? 0) + (letter === target ? 0 : 1);
      current.push(Math.min(replace, (previous[column + 1] ?? 0) + 1, (current[column] ?? 0) + 1));
    }
    previous = current;
  }
  return previous.at(-1) ?? 0;
}
