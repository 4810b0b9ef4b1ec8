import { seededRandom } from '../support/random.ts';
import { findFaults } from './checks.ts';
import { AGENTS, agentSession } from './script/agent.ts';
import { DISTURBANCES } from './script/disturbances.ts';
import { LINE_EDITING } from './script/line-editing.ts';
import { PROGRAMS } from './script/programs.ts';
import { PROMPTS, Shell } from './script/shell.ts';
import { Truth } from './script/truth.ts';
import { VirtualClock } from './world/clock.ts';
import { Daemon } from './world/daemon.ts';
import { Machine } from './world/machine.ts';

const SETTLE_MS = 3000;

/** A daemon that watches a shell on virtual time. The seed decides every delay, so a run repeats exactly. */
export class Simulation {
  clock = new VirtualClock();
  truth = new Truth(this.clock);
  shell = null;

  constructor(seed) {
    this.random = seededRandom(seed);
    // Neighbouring seeds start alike.
    for (const _ of [1, 2, 3]) this.random.next();
    this.machine = new Machine(this.clock, this.random);
    this.daemon = new Daemon(this.machine);
  }

  /** Opens the pane, with a shell at its prompt. */
  async openShell(prompt = PROMPTS.debian, size = { width: 80, height: 24 }, { isReporting = false } = {}) {
    this.shell = new Shell({ ...this, pane: this.machine.openPane(size) }, prompt);
    this.shell.isReporting = isReporting;
    await this.shell.showPrompt();
    return this.shell;
  }

  async disturb(kind) {
    const disturbance = this.truth.disturb(kind);
    await DISTURBANCES[kind](this);
    disturbance.doneAt = this.clock.now();
  }

  /** Plays a script, lets the daemon catch up, and gives what it then serves and what is wrong with that. */
  play(script) {
    const played = async () => {
      await script(this);
      await this.clock.sleep(SETTLE_MS);
      const history = await this.daemon.history();
      const faults = await findFaults(this, history);
      await this.daemon.stop();
      return { history, faults };
    };
    return this.clock.run(played());
  }
}

/** Plays a written script, at a shell that the daemon has already seen. */
export function playScript(
  script,
  { seed = 1, prompt = PROMPTS.debian, size = undefined, hasWakeUps = true, isReporting = false } = {},
) {
  return new Simulation(seed).play(async (simulation) => {
    simulation.machine.hasWakeUps = hasWakeUps;
    await simulation.daemon.start();
    await (await simulation.openShell(prompt, size, { isReporting })).rest();
    await script(simulation);
  });
}

/** A few programs and agents under one prompt, and up to two disturbances, all chosen by the seed. */
export async function seededScript(simulation) {
  const { random, machine, daemon, clock } = simulation;
  machine.load = random.pick([2, 2, 10, 60]);
  machine.hasWakeUps = random.chance(0.85);
  const isOldPane = random.chance(0.25);
  if (!isOldPane) await daemon.start();
  const shell = await simulation.openShell(random.pick(Object.values(PROMPTS)), undefined, {
    isReporting: random.chance(0.4),
  });
  if (isOldPane) {
    await PROGRAMS.burst(shell);
    await daemon.start();
  }
  await shell.rest();

  const disturbances = random.pick([0, 0, 1, 1, 2]);
  shell.isUndisturbed = disturbances === 0;
  const disturbed = (async () => {
    for (let count = disturbances; count > 0 && machine.pane.isOpen; count--) {
      await clock.sleep(random.int(0, 5000));
      await simulation.disturb(random.pick(Object.keys(DISTURBANCES)));
    }
  })();
  for (let steps = random.int(2, 3); steps > 0 && machine.pane.isOpen; steps--) {
    shell.isHasty = random.chance(0.5);
    if (random.chance(0.8)) await random.pick(Object.values({ ...PROGRAMS, ...LINE_EDITING }))(shell);
    else await agentSession(shell, machine.transcripts, random.pick(AGENTS), { isBound: random.chance(0.5) });
  }
  await disturbed;
}
