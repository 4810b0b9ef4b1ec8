import { readFileSync } from 'node:fs';
import { readProcStat } from '../../process/proc-stat.ts';
import type { PaneFacts } from '../../tmux/facts.ts';

const SHELLS = /^-?(?:ba|z|fi|da|a|k|mk|c|tc|xon|ya|o|elvi|pw)?sh$|^-?(?:nu|busybox)$/;
const CARRIERS = new Set([
  ...['ssh', 'autossh', 'mosh', 'mosh-client', 'et', 'telnet', 'tsh', 'gcloud', 'vagrant', 'adb'],
  ...['su', 'sudo', 'doas', 'login', 'script', 'chroot', 'nsenter', 'nix', 'nix-shell'],
  ...['docker', 'podman', 'kubectl', 'lxc', 'incus', 'toolbox', 'distrobox'],
]);

/** What has a pane's terminal. */
export interface Foreground {
  /** A `carrier` usually has a shell on its far side. A shell that runs a script is a `program`. */
  kind: 'shell' | 'carrier' | 'program';
  /** The process group, which tells one run of a program from the next. Null where there is no /proc. */
  group: number | null;
}

export function foregroundOf({ pid, command }: PaneFacts): Foreground {
  const group = readProcStat(pid)?.foreground ?? null;
  if (!SHELLS.test(command)) return { kind: CARRIERS.has(command) ? 'carrier' : 'program', group };

  const args = group === null ? [] : argumentsOf(group);
  const isScript = /^[^-+]/.test(args[0] ?? '') || args.some((arg) => /^-[a-z]*c$/.test(arg));
  return { kind: isScript ? 'program' : 'shell', group };
}

function argumentsOf(pid: number): string[] {
  try {
    return readFileSync(`/proc/${pid}/cmdline`, 'utf8').split('\0').slice(1, -1);
  } catch {
    return [];
  }
}
