import { expect, test, vi } from 'vitest';
import { Drafts, mismatchOf } from '../../src/client/drafts.ts';
import { addressOf } from '../../src/client/question.ts';
import { Control } from '../../src/control/control.ts';
import { Refusal } from '../../src/protocol/refusal.ts';
import { Asker } from '../simulation/script/asker.ts';
import { Simulation } from '../simulation/simulation.ts';

const SEEDS = 10;
const ROUNDS = 100;
const TEXTS = ['y', 'yes', 'n'];
const KEYS = [['Enter'], ['Enter', 'Enter'], ['Down', 'Enter']];

// `control/` asks tmux and the terminal directly, so these put the simulated machine in their place.
const world = vi.hoisted(() => ({ simulation: null, asker: null, meantFor: null }));
const slowly = async (read) => {
  const { clock, random, machine } = world.simulation;
  await clock.sleep(random.int(1, machine.load));
  return read();
};
vi.mock('node:timers/promises', async (original) => ({
  ...(await original()),
  setTimeout: (ms) => world.simulation.clock.sleep(ms),
}));
vi.mock('../../src/tmux/input-state.ts', () => ({
  readInputState: () => slowly(() => ({ allows: { input: true }, obstacle: null, command: 'asker' })),
}));
vi.mock('../../src/control/tty.ts', () => ({
  readTty: () =>
    slowly(() => {
      const { readsLines, echoes } = world.simulation.machine.pane.terminalState.modes;
      return { readsKeys: !readsLines, echoes };
    }),
  isUnread: () => slowly(() => world.simulation.machine.pane.terminalState.input === 'none'),
}));
vi.mock('../../src/tmux/keyboard.ts', () => ({
  deliver: (_socket, _pane, input, landmarks) =>
    slowly(() => {
      const { screen } = world.simulation.machine.pane.terminal.capture({ rows: 0, skip: 0 });
      const hasRows = landmarks?.rows.every((row) => screen.rows[row] === landmarks.screen.rows[row]);
      const hasCursor = landmarks?.cursor.every((axis) => screen.cursor[axis] === landmarks.screen.cursor[axis]);
      if (landmarks && !(hasRows && hasCursor)) return 'changed';
      world.asker.receive('key' in input ? [input.key] : [...(input.pasted ?? input.typed)], world.meantFor);
      return null;
    }),
}));

async function race(seed, tally) {
  const simulation = new Simulation(seed);
  const { clock, random, machine, daemon } = simulation;
  machine.load = random.pick([2, 10, 60]);
  vi.spyOn(performance, 'now').mockImplementation(() => clock.now());
  world.simulation = simulation;
  await daemon.start();
  await (await simulation.openShell()).rest();
  const asker = new Asker(simulation);
  world.asker = asker;
  await asker.start();

  const control = new Control({ socket: '', agents: daemon.agents });
  const drafts = new Drafts();
  // Each question that the stream tells of is the asking that was the newest when it was first told.
  const askings = new Map();
  let page = { pane_id: '%0', question: null };
  let newest = page;
  let isStalled = false;
  daemon.store.subscribe((messages) => {
    for (const { data } of messages.filter(({ type }) => type === 'pane')) {
      if (data.question && !askings.has(data.question.id)) askings.set(data.question.id, asker.seenAs(data.question));
      newest = data;
      if (!isStalled) page = data;
    }
  });

  /** What someone who looks at the page now sends, a moment later. */
  async function phone() {
    const { question } = page;
    const kind = random.pick(question?.options.length ? ['text', 'keys', 'option'] : ['text', 'keys']);
    let input = { keys: random.pick(KEYS) };
    if (kind === 'option') input = { option: random.int(0, 1), if_typed: 'replace' };
    if (kind === 'text') {
      drafts.edit(page, '');
      drafts.edit(page, random.pick(TEXTS));
      await clock.sleep(random.int(0, 300));
      const draft = drafts.get(page);
      if (mismatchOf(draft, page.question)) return 'held';
      input = { text: draft.text, enter: true, if_typed: 'replace' };
    }
    world.meantFor = askings.get(question?.id) ?? null;
    try {
      await control.send(daemon.pane, { ...input, ...addressOf(question?.id ?? null) });
      return 'sent';
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return error.code;
    }
  }

  for (let round = 0; round < ROUNDS; round++) {
    isStalled = random.chance(0.2);
    if (!isStalled) page = newest;
    await clock.sleep(random.pick([0, 100, 700, 700]));
    const desk = clock.sleep(random.int(0, machine.load * 20 + random.pick([0, 400, 900]))).then(() => asker.moveOn());
    const [outcome] = await Promise.all([phone(), desk]);
    tally[outcome] = (tally[outcome] ?? 0) + 1;
  }
  await daemon.stop();
  tally.keys += asker.keysTaken;
  return asker.strayKeys;
}

test('desk answers, new questions and a stalled stream never let a key reach a question unseen', async () => {
  const tally = { keys: 0 };
  for (let seed = 1; seed <= SEEDS; seed++) {
    const playing = race(seed, tally);
    expect(await world.simulation.clock.run(playing, 3_600_000), `seed ${seed}`).toEqual([]);
  }
  vi.restoreAllMocks();

  // A daemon that refused everything would pass too.
  expect(tally.sent).toBeGreaterThan((SEEDS * ROUNDS) / 10);
  expect(tally.question_changed).toBeGreaterThan((SEEDS * ROUNDS) / 10);
}, 600_000);
