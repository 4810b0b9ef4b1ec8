import { readFileSync } from 'node:fs';

const SHELLS = /^-?(?:ba|z|fi|da|a|k|mk|c|tc|xon|ya|o|elvi|pw)?sh$|^-?(?:nu|busybox)$/;
/** Programs that usually have a shell on their far side. */
const CARRIERS =
  /^(?:ssh|autossh|mosh|mosh-client|et|telnet|su|sudo|doas|login|script|docker|podman|kubectl|lxc|incus|nix|nix-shell|toolbox|distrobox|chroot|nsenter|vagrant|adb|gcloud|tsh)$/;

export function isShell(command: string): boolean {
  return SHELLS.test(command);
}

export function mayCarryShell(command: string): boolean {
  return CARRIERS.test(command);
}

/** The process group that has a pane's terminal, which tells one run of a program from the next. Linux only. */
export function foregroundGroup(panePid: number): number | null {
  try {
    const stat = readFileSync(`/proc/${panePid}/stat`, 'latin1');
    return Number(stat.slice(stat.lastIndexOf(')') + 2).split(' ')[5]);
  } catch {
    return null;
  }
}
