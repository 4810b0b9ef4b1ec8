import { readFileSync } from 'node:fs';
import type { PaneFacts } from './facts.ts';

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

export function isShell(command: string): boolean {
  return SHELLS.test(command);
}

export function foregroundOf({ pid, command }: PaneFacts): Foreground {
  const stat = readProc(pid, 'stat');
  const group = stat === '' ? null : Number(stat.slice(stat.lastIndexOf(')') + 2).split(' ')[5]);
  if (!isShell(command)) return { kind: CARRIERS.has(command) ? 'carrier' : 'program', group };

  const args = group === null ? [] : readProc(group, 'cmdline').split('\0').slice(1, -1);
  const isScript = /^[^-+]/.test(args[0] ?? '') || args.some((arg) => /^-[a-z]*c$/.test(arg));
  return { kind: isScript ? 'program' : 'shell', group };
}

function readProc(pid: number, name: string): string {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'utf8');
  } catch {
    return '';
  }
}
