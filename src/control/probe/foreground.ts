import { readlink } from 'node:fs/promises';
import { basename } from 'node:path';
import { processes } from '../../process/system.ts';
import type { InputState } from '../../tmux/input-state.ts';
import { readsKeys } from '../tty.ts';

const MAX_PROCESSES = 200;

/** What has a pane's terminal. */
export interface ProbedProgram {
  panePid: number;
  /** The foreground process group, parents before their children. */
  members: Member[];
  /** It takes keys one by one, rather than lines that the terminal edits and echoes. */
  readsKeys: boolean;
}

export interface Member {
  pid: number;
  /** The name of its executable, which tells what `pager` stands for. */
  name: string;
  args: string[];
  ancestors: number[];
  /** The options that `less` would take from its environment. */
  lessOptions: string;
}

export async function findForeground({ pid: panePid, tty }: InputState): Promise<ProbedProgram> {
  const group = (await processes.info(panePid))?.foreground;
  const members: Member[] = [];
  // The parts of a pipeline are the shell's children, and the first of them may have ended.
  const queue = [{ pid: panePid, ancestors: [] as number[] }];
  for (const { pid, ancestors } of queue) {
    const info = await processes.info(pid);
    const member = info && info.group === group ? await describe(pid, ancestors) : null;
    if (member) members.push(member);
    const children = (await processes.children(pid)).slice(0, MAX_PROCESSES - queue.length);
    queue.push(...children.map((child) => ({ pid: child, ancestors: [...ancestors, pid] })));
  }
  return { panePid, members, readsKeys: await readsKeys(tty) };
}

async function describe(pid: number, ancestors: number[]): Promise<Member | null> {
  const [command, ...args] = await processes.argv(pid);
  if (command === undefined) return null;
  const name = basename(await readlink(`/proc/${pid}/exe`).catch(() => command));
  const variables = name === 'less' ? await processes.environment(pid) : [];
  const lessOptions = variables.find((variable) => variable.startsWith('LESS='))?.slice('LESS='.length) ?? '';
  return { pid, name, args, ancestors, lessOptions };
}
