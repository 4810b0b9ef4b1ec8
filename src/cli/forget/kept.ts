import { existsSync } from 'node:fs';
import { readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { Api } from '../../client/api.ts';
import { formatBytes } from '../../client/format.ts';
import { findDaemon } from '../../daemon/lifecycle.ts';
import { readEntries } from '../../hooks/prompt-file.ts';
import { stateFolder } from '../../state/paths.ts';
import { plural } from '../../text/text.ts';
import { connect } from '../connect.ts';
import { describeArchive } from './archived.ts';

/** A line for each kind of thing that forgetting everything would erase. It starts no daemon. */
export async function describeKept(socket: string): Promise<string[]> {
  const folder = stateFolder(socket);
  const lines = await Promise.all([
    describeLogs(socket),
    describeArchive(socket),
    describePrompts(folder),
    describeSize(folder),
  ]);
  return lines.filter(Boolean);
}

export async function removeKept(folder: string): Promise<void> {
  for (const path of await historyFolders(folder)) await rm(path, { recursive: true });
}

async function describeLogs(socket: string): Promise<string> {
  if (!(await findDaemon(socket))) return '';
  const { panes } = await new Api(await connect(socket)).state();
  return `the events and screens of ${plural(panes.length, 'pane')}`;
}

async function describePrompts(folder: string): Promise<string> {
  const paths = (await pathsIn(join(folder, 'prompts'))).filter((path) => path.endsWith('.jsonl'));
  let count = 0;
  for (const path of paths) count += (await readEntries(path)).length;
  return count > 0 ? plural(count, 'stored prompt') : '';
}

async function describeSize(folder: string): Promise<string> {
  const paths = (await Promise.all((await historyFolders(folder)).map(pathsIn))).flat();
  let bytes = 0;
  for (const path of paths) {
    // A running daemon replaces files meanwhile.
    const stats = await stat(path).catch(() => null);
    if (stats?.isFile()) bytes += stats.size;
  }
  return `${formatBytes(bytes)} in ${folder}`;
}

/** What is about panes lies in subfolders. The token, the port and push subscriptions are files beside them. */
async function historyFolders(folder: string): Promise<string[]> {
  const entries = existsSync(folder) ? await readdir(folder, { withFileTypes: true }) : [];
  return entries.filter((entry) => entry.isDirectory()).map(({ name }) => join(folder, name));
}

async function pathsIn(folder: string): Promise<string[]> {
  const names = existsSync(folder) ? await readdir(folder, { recursive: true }) : [];
  return names.map((name) => join(folder, name));
}
