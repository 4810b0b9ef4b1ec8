/** What can happen to a pane or to the daemon at any moment of a script. */
export const DISTURBANCES = {
  resize({ machine: { pane }, random, shell }) {
    // The scripted agents do not draw themselves again.
    if (pane.job && shell.command.isAgent) return;
    const [width, height] = [random.pick([70, 80, 100]), random.pick([24, 30, 40])];
    // xterm cuts the cursor's line where tmux rewraps it, and only a shell would draw it again.
    if (!pane.job || pane.terminal.fitsCursorLine(width)) pane.terminal.resize(width, height);
  },

  close({ machine }) {
    machine.closePane();
  },

  forget({ daemon, machine }) {
    return daemon.watcher.sweep().then(() => daemon.watcher.forgetter.forget(machine.pane.id));
  },

  /** The pane goes while the request waits for tmux. */
  async forgetAndClose(simulation) {
    const { daemon, machine, clock, random, truth } = simulation;
    const forgetting = truth.disturb('forget');
    const forgotten = daemon.watcher.forgetter.forget(machine.pane.id);
    await clock.sleep(random.int(0, 2 * machine.load));
    truth.disturb('close');
    machine.closePane();
    await forgotten;
    forgetting.doneAt = clock.now();
  },

  async restart({ daemon, clock, random }) {
    await daemon.stop();
    await clock.sleep(random.pick([0, 100, 1500]));
    await daemon.start();
  },

  stall({ machine, clock, random }) {
    const ms = random.int(300, 3000);
    machine.stall(ms);
    return clock.sleep(ms);
  },

  setClock({ clock, random }) {
    clock.jump(random.pick([-3_600_000, 3_600_000]));
  },
};
