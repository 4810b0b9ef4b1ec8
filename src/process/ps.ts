import { batch } from '../util/batch.ts';
import { RecentMap } from '../util/recent-map.ts';
import { askSystem } from './system-programs.ts';
import type { ProcessInfo, ProcessTable, ProcessTree } from './table.ts';

const COLUMNS = ['pid', 'ppid', 'pgid', 'tpgid', 'tty', 'lstart', 'command'].flatMap((name) => ['-o', `${name}=`]);
const ROW = /^ *(\d+) +(\d+) +(\d+) +(-?\d+) +(\S+) +(\w{3} \w{3} +\d+ [\d:]+ \d{4}) +(.*)$/gm;
const MAX_TERMINALS = 2000;

interface Row extends ProcessInfo {
  parent: number;
  /** Null when it has none. */
  tty: string | null;
  argv: string[];
}

const listByPid = batch((pids: number[]) => list('-p', pids.join()));
const listByTerminal = batch((ttys: string[]) => list('-t', ttys.join()));
const listOpenFiles = batch((pids: number[]) => askSystem('lsof', ['-nPw', '-F', 'pfn', '-p', pids.join()]));
/** The terminal that each pane's first process was last seen on. */
const terminals = new RecentMap<number, string>(MAX_TERMINALS);

/** For macOS. No answer is older than its question, and questions that come together share one `ps`. */
export const psTable: ProcessTable = {
  info: async (pid) => treeOf(await listByPid(pid)).info(pid),
  argv: async (pid) => treeOf(await listByPid(pid)).argv(pid),
  children: async (pid) => treeOf(await list('-A')).children(pid),

  whole: async () => treeOf(await list('-A')),

  /** Listing one terminal costs far less than listing every process. */
  async onTerminalOf(pid) {
    const known = terminals.get(pid);
    const rows = known ? await listByTerminal(known) : [];
    if (rows.some((row) => row.pid === pid)) return treeOf(rows);

    // It may be another pane's terminal that has gone: `ps` then lists none.
    const tty = (await listByPid(pid)).find((row) => row.pid === pid)?.tty;
    if (!tty) return treeOf([]);
    terminals.set(pid, tty);
    return treeOf(await listByTerminal(tty));
  },

  /** `ps` prints the variables after the command, separated by spaces, which values may hold too. */
  async environment(pid) {
    const line = await askSystem('ps', ['eww', '-o', 'command=', '-p', String(pid)]);
    return line.trimEnd().split(/ (?=[A-Za-z_]\w*=)/);
  },

  async executable(pid) {
    return (await pathsOf(pid, /^txt$/))[0] ?? null;
  },

  async directory(pid) {
    return (await pathsOf(pid, /^cwd$/))[0] ?? null;
  },

  openFiles: (pid) => pathsOf(pid, /^\d+$/),
};

function treeOf(rows: Row[]): ProcessTree {
  const find = (pid: number): Row | undefined => rows.find((row) => row.pid === pid);
  return {
    info: async (pid) => find(pid) ?? null,
    argv: async (pid) => find(pid)?.argv ?? [],
    children: async (pid) => rows.filter(({ parent }) => parent === pid).map((child) => child.pid),
  };
}

async function list(...selection: string[]): Promise<Row[]> {
  const listing = await askSystem('ps', ['-ww', ...COLUMNS, ...selection]);
  return [...listing.matchAll(ROW)].map(([, pid, parent, group, foreground, tty = '', started = '', command = '']) => ({
    pid: Number(pid),
    parent: Number(parent),
    group: Number(group),
    foreground: Number(foreground),
    tty: tty.startsWith('?') ? null : tty,
    startedAt: Date.parse(started),
    argv: command.trim().split(/ +/),
  }));
}

/** A `p` line opens each process, and then each of its files has an `f` line for its descriptor and an `n` for its name. */
async function pathsOf(pid: number, descriptor: RegExp): Promise<string[]> {
  const own = (await listOpenFiles(pid)).split(/^p/m).find((fields) => fields.startsWith(`${pid}\n`)) ?? '';
  return [...own.matchAll(/^f(.*)\nn(.*)/gm)].flatMap(([, name = '', path = '']) =>
    descriptor.test(name) ? path : [],
  );
}
