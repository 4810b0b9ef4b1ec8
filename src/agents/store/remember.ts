import { RecentMap } from '../../util/recent-map.ts';
import { stampOf } from './files.ts';

const MAX_FILES = 2000;

/** Wraps a reader so that it reads a file again only once that has changed. Binding asks every second. */
export function rememberByFile<Result>(read: (path: string) => Promise<Result>): (path: string) => Promise<Result> {
  const known = new RecentMap<string, { stamp: string; result: Result }>(MAX_FILES);
  return async (path) => {
    const stamp = stampOf(path);
    const last = known.get(path);
    if (last?.stamp === stamp) return last.result;
    const result = await read(path);
    known.set(path, { stamp, result });
    return result;
  };
}
