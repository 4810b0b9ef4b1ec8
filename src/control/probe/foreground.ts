import { basename } from 'node:path';
import { readForeground } from '../../process/foreground.ts';
import { processes } from '../../process/system.ts';
import type { ForegroundProcess } from '../../process/table.ts';
import type { InputState } from '../../tmux/input-state.ts';
import { readTty } from '../tty.ts';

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
  const { members } = await readForeground(panePid, MAX_PROCESSES);
  const alive = members.filter(({ argv }) => argv.length > 0);
  return { panePid, members: await Promise.all(alive.map(describe)), readsKeys: (await readTty(tty)).readsKeys };
}

async function describe({ pid, argv: [command = '', ...args], ancestors }: ForegroundProcess): Promise<Member> {
  const name = basename((await processes.executable(pid)) ?? command);
  const variables = name === 'less' ? await processes.environment(pid) : [];
  const lessOptions = variables.find((variable) => variable.startsWith('LESS='))?.slice('LESS='.length) ?? '';
  return { pid, name, args, ancestors, lessOptions };
}
