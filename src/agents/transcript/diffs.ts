export interface FileChange {
  path: string;
  diff: string;
}

/** A diff of one replacement. The lines that both sides begin or end with are context. */
export function replacementDiff(before: string, after: string): string {
  const old = linesOf(before);
  const fresh = linesOf(after);
  const shortest = Math.min(old.length, fresh.length);
  let head = 0;
  while (head < shortest && old[head] === fresh[head]) head++;
  let tail = 0;
  while (head + tail < shortest && old.at(-1 - tail) === fresh.at(-1 - tail)) tail++;
  return [
    '@@',
    ...old.slice(0, head).map((line) => ` ${line}`),
    ...old.slice(head, old.length - tail).map((line) => `-${line}`),
    ...fresh.slice(head, fresh.length - tail).map((line) => `+${line}`),
    ...old.slice(old.length - tail).map((line) => ` ${line}`),
  ].join('\n');
}

/** The files of an `apply_patch` envelope. */
export function patchChanges(patch: string): FileChange[] {
  const sections = patch.split(/^\*\*\* (?:Add|Update|Delete) File: /m).slice(1);
  return sections.map((section) => {
    const [path = '', ...lines] = linesOf(section);
    const hunks = lines.filter((line) => !line.startsWith('*** '));
    return { path: path.trim(), diff: (hunks[0]?.startsWith('@@') ? hunks : ['@@', ...hunks]).join('\n') };
  });
}

/** A unified diff without the file names above its first hunk. */
export function hunksOf(diff: string): string {
  return diff.slice(Math.max(0, diff.search(/^@@/m)));
}

export function countChanges(hunks: string): { added: number; removed: number } {
  return { added: hunks.match(/^\+/gm)?.length ?? 0, removed: hunks.match(/^-/gm)?.length ?? 0 };
}

function linesOf(text: string): string[] {
  return text === '' ? [] : text.replace(/\r?\n$/, '').split(/\r?\n/);
}
