import { execFileSync } from 'node:child_process';

/** The live processes, other than tmux servers, whose command line names a socket. */
export function processesOf(socket) {
  return execFileSync('ps', ['-axww', '-o', 'pid=,stat=,args='], { encoding: 'utf8' })
    .split('\n')
    .map((line) => /^\s*(\d+) (\S+)\s+(.*)$/.exec(line))
    .filter(
      (match) =>
        match &&
        !match[2].startsWith('Z') &&
        `${match[3]} `.includes(`${socket} `) &&
        !match[3].includes('-f /dev/null'),
    )
    .map(([, pid, , args]) => ({ pid: Number(pid), args }));
}

export function daemonsOf(socket) {
  return processesOf(socket).filter(({ args }) => args.endsWith(' serve'));
}
