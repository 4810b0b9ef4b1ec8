import type { ForegroundGroup } from '../../process/table.ts';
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
  /** The process group, which tells one run of a program from the next. Null when it is not known. */
  group: number | null;
  /** For a shell: a count that grows whenever one of its children ends. */
  childFaults?: number;
}

export function foregroundOf({ command }: PaneFacts, { group, members: [leader] }: ForegroundGroup): Foreground {
  if (!isShell(command)) return { kind: CARRIERS.has(command) ? 'carrier' : 'program', group };

  // The processes are read after the capture, and a job may have started in between.
  if (leader?.argv[0] && !isShell(leader.argv[0].replace(/.*\//, ''))) return { kind: 'shell', group: null };
  const args = leader?.argv.slice(1) ?? [];
  const isScript = /^[^-+]/.test(args[0] ?? '') || args.some((arg) => /^-[a-z]*c$/.test(arg));
  return isScript ? { kind: 'program', group } : { kind: 'shell', group, childFaults: leader?.childFaults };
}

export function isShell(name: string): boolean {
  return SHELLS.test(name);
}
