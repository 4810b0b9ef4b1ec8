import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import type { ProjectsResponse } from '../protocol/history.ts';
import { attempt } from '../util/attempt.ts';
import type { Database } from './database.ts';

const MAX_PROJECTS = 200;

/** A folder's links are followed when it is first seen, since it may be gone by the time that it is asked for. */
export function folderKey(database: Database, path: string): number {
  return (
    database.value<number>('SELECT key FROM folders WHERE path = ?', path) ??
    database.run('INSERT INTO folders (path, real_path) VALUES (?, ?)', path, realPath(path))
  );
}

/** The keys of a folder and its subfolders, by whichever name they were entered. */
export function foldersUnder(database: Database, path: string): number[] {
  const sql = `SELECT DISTINCT folders.key AS value FROM folders, json_each(?) AS prefix
    WHERE instr(folders.path || '/', prefix.value) = 1 OR instr(real_path || '/', prefix.value) = 1`;
  const prefixes = [resolve(path), realPath(path)].map((name) => join(name, '/'));
  return database.list(sql, JSON.stringify(prefixes));
}

export function listProjects(database: Database): ProjectsResponse {
  const folders = database.all<{ real_path: string; last_used: number }>(
    `SELECT real_path, (SELECT max(at) FROM events WHERE folder = folders.key) AS last_used FROM folders
    WHERE last_used IS NOT NULL ORDER BY last_used DESC`,
  );
  const projects = new Map<string, number>();
  for (const { real_path, last_used } of folders) {
    const cwd = repositoryOf(real_path) ?? real_path;
    if (!projects.has(cwd) && projects.set(cwd, last_used).size === MAX_PROJECTS) break;
  }
  return { projects: [...projects].map(([cwd, last_used]) => ({ cwd, last_used })) };
}

/** A home folder that is kept in git does not make one project of all that is in it. */
function repositoryOf(path: string): string | null {
  if (path === homedir() || path === dirname(path)) return null;
  return existsSync(join(path, '.git')) ? path : repositoryOf(dirname(path));
}

function realPath(path: string): string {
  const parent = dirname(path);
  return (
    attempt(() => realpathSync(path)) ?? (parent === path ? path : join(realPath(parent), path.slice(parent.length)))
  );
}
