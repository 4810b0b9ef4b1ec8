/**
 * A pass shows the daemon that a request comes from someone who can command the tmux server, and who could therefore
 * type into the pane anyway. It is a pane option with a random name, which nothing over HTTP can set or read.
 */
import { randomUUID } from 'node:crypto';
import { runTmux } from './run.ts';

export async function withPass<Result>(
  socket: string,
  pane: string,
  use: (pass: string) => Promise<Result>,
): Promise<Result> {
  const pass = randomUUID();
  await runTmux(socket, [['set-option', '-p', '-t', pane, optionOf(pass), 'on']]);
  try {
    return await use(pass);
  } finally {
    // The action may have closed the pane.
    await redeemPass(socket, pane, pass).catch(() => {});
  }
}

/** Whether the pass was issued for this pane. It is good once. */
export async function redeemPass(socket: string, pane: string, pass: string): Promise<boolean> {
  if (!/^[\da-f-]{36}$/.test(pass)) return false;
  const value = await runTmux(socket, [
    ['show-options', '-pqv', '-t', pane, optionOf(pass)],
    ['set-option', '-pqu', '-t', pane, optionOf(pass)],
  ]);
  return value === 'on';
}

function optionOf(pass: string): string {
  return `@panelog-pass-${pass}`;
}
