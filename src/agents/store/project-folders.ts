import { basename, dirname, join } from 'node:path';
import { pathsIn, statOf } from './files.ts';

/** Claude Code cuts a longer name here, and adds a hash. */
const MAX_NAME = 200;

/** How Claude Code and Qwen Code name a directory's folder. `/a/b-c` and `/a/b/c` get the same. */
function folderName(directory: string): string {
  return directory.replace(/[^A-Za-z0-9]/g, '-');
}

export function projectFolders(projects: string, directories: string[] | null): string[] {
  return pathsIn(projects).filter((folder) => directories?.some((directory) => isFolderOf(folder, directory)) ?? true);
}

/** Where a transcript is, or will be once it has a prompt. It may be in another directory's folder, or move to one. */
export function findTranscript(projects: string, directory: string, name: string): string {
  const expected = join(projects, folderName(directory), name);
  if (statOf(expected)) return expected;
  const elsewhere = pathsIn(projects).map((folder) => join(folder, name));
  return elsewhere.find(statOf) ?? expected;
}

/**
 * The directory that a transcript in `folder` belongs to, if it is among those wanted. `recorded` are the working
 * directories that the transcript mentions, most telling first; the agent may have moved down from where it started.
 */
export function directoryOf(
  folder: string,
  recorded: (string | undefined)[],
  wanted: string[] | null,
): string | undefined {
  const mentioned = recorded.filter((directory) => typeof directory === 'string');
  const own = mentioned.flatMap(withAncestors).find((directory) => isFolderOf(folder, directory));
  if (!wanted) return own ?? mentioned[0];
  if (own) return wanted.includes(own) ? own : undefined;
  // Nothing in it fits the folder: it was put there by hand, when the directory was renamed.
  return wanted.find((directory) => folderName(directory) === basename(folder));
}

function isFolderOf(folder: string, directory: string): boolean {
  return basename(folder).slice(0, MAX_NAME) === folderName(directory).slice(0, MAX_NAME);
}

function withAncestors(directory: string): string[] {
  const parent = dirname(directory);
  return parent === directory ? [directory] : [directory, ...withAncestors(parent)];
}
