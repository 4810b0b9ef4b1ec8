import { processes } from './system.ts';
import type { ForegroundGroup, ForegroundProcess, ProcessTable } from './table.ts';

/** The processes that have a pane's terminal. It looks at no more than `limit`, so 1 gives just the group's leader. */
export async function readForeground(
  panePid: number,
  limit: number,
  table: ProcessTable = processes,
): Promise<ForegroundGroup> {
  const tree = (await table.onTerminalOf?.(panePid)) ?? table;
  const first = await tree.info(panePid);
  const group = first?.foreground ?? 0;
  if (group <= 0) return { group: null, members: [] };

  const members: ForegroundProcess[] = [];
  const visited = new Set<number>();
  // The later parts of a pipeline are the shell's children, not the leader's, which may also have ended.
  for (const root of [group, panePid]) {
    const queue = [{ pid: root, ancestors: [] as number[] }];
    for (const { pid, ancestors } of queue) {
      if (visited.has(pid) || visited.size === limit) continue;
      visited.add(pid);
      const info = pid === panePid ? first : await tree.info(pid);
      if (info?.group === group) members.push({ ...info, argv: await tree.argv(pid), ancestors });
      const children = visited.size < limit ? await tree.children(pid) : [];
      queue.push(...children.slice(0, limit).map((child) => ({ pid: child, ancestors: [...ancestors, pid] })));
    }
  }
  return { group, members };
}

/**
 * The processes that a foreground group may be relaying: its descendants that have another terminal, as under `script`,
 * or that have left its session, as in a sandbox. Background jobs are left out. It looks at no more than `limit`.
 */
export async function readRelayed(
  { group, members }: ForegroundGroup,
  limit: number,
  table: ProcessTable = processes,
): Promise<ForegroundProcess[]> {
  const tree = (await table.whole?.()) ?? table;
  const relayed: ForegroundProcess[] = [];
  const queue = members.map(({ pid, ancestors }) => [...ancestors, pid]);
  let remaining = limit;
  for (const ancestors of queue) {
    for (const pid of await tree.children(ancestors.at(-1) as number)) {
      if (remaining-- === 0) return relayed;
      const info = await tree.info(pid);
      if (!info || info.foreground === group) continue;
      const isInFront = info.foreground <= 0 || info.foreground === info.group;
      if (isInFront) relayed.push({ ...info, argv: await tree.argv(pid), ancestors });
      queue.push([...ancestors, pid]);
    }
  }
  return relayed;
}
